// Package katib is a drop-in for Katib's GetDeployedJobStatus, in pkg/controller.v1beta1/trial/util.
package katib

import (
	trialsv1beta1 "github.com/kubeflow/katib/pkg/apis/controller/trials/v1beta1"
	trialutil "github.com/kubeflow/katib/pkg/controller.v1beta1/trial/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/lru"

	"jobcond"
)

// GetDeployedJobStatus gives the status of a Trial's job, or nil if the Trial needs no update.
//
// Where Katib would take a malformed condition for one that never holds, this gives an error.
func GetDeployedJobStatus(trial *trialsv1beta1.Trial, deployedJob *unstructured.Unstructured) (*trialutil.TrialJobStatus, error) {
	verdict, err := verdictOf(conditions{trial.Spec.SuccessCondition, trial.Spec.FailureCondition}, deployedJob)
	if err != nil {
		return nil, err
	}
	if !verdict.IsFinished() && (trial.IsRunning() || deployedJob.GetName() == "") {
		return nil, nil
	}
	return &trialutil.TrialJobStatus{
		Condition: trialutil.ConditionType(verdict.State),
		Reason:    verdict.Reason,
		Message:   verdict.Message,
	}, nil
}

type conditions struct{ success, failure string }

// The Trials of an Experiment share their conditions, so few pairs are in use at a time.
const mostRules = 256

var rules = lru.New(mostRules)

func verdictOf(pair conditions, job *unstructured.Unstructured) (jobcond.Verdict, error) {
	if pair == (conditions{}) {
		return jobcond.Verdict{State: jobcond.Running}, nil
	}
	if rule, ok := rules.Get(pair); ok {
		return rule.(*jobcond.Rule).VerdictOfObject(job)
	}
	rule, err := jobcond.NewRule(pair.success, pair.failure, jobcond.WithDialect(jobcond.Gjson))
	if err != nil {
		return jobcond.Verdict{}, err
	}
	rules.Add(pair, rule)
	return rule.VerdictOfObject(job)
}
