apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
spec:
  trialTemplate:
    successCondition: status.phase == "Succeeded"
    failureCondition: status.[@this].#(phase=="Failed")#
    trialSpec:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
