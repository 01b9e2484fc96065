apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: train-
spec:
  entrypoint: train
  templates:
    - name: train
      resource:
        action: create
        successCondition: status.succeeded > 0
        failureCondition: status.failed > 2
        manifest: |
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: {{workflow.name}}
          spec:
            backoffLimit: 4
            template:
              spec:
                restartPolicy: Never
                containers:
                  - {name: train, image: train:1}
