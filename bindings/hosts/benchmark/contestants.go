package main

import (
	"fmt"
	"os"

	trialsv1beta1 "github.com/kubeflow/katib/pkg/apis/controller/trials/v1beta1"
	trialutil "github.com/kubeflow/katib/pkg/controller.v1beta1/trial/util"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"jobcond"
	"jobcond/hosts/katib"
)

const (
	trusted      = "`VerdictOfTrusted`"
	checked      = "`Verdict`"
	onMap        = "`VerdictOfObject`"
	builtinOnMap = "The same, built-in rules"
	goGjson      = "Go gjson"
	dropIn       = "Our drop-in"
	katibsOwn    = "Katib's function"
)

const (
	byCondition = `status.conditions.#(type==%q)#|#(status=="True")#`
	byPhase     = `status.[@this].#(phase==%q)#`
)

type document struct{ title, file, condition, success string }

var documents = []document{
	{"job, 5 KB", "job.json", byCondition, "Complete"},
	{"tfjob, 12 KB", "tfjob.json", byCondition, "Succeeded"},
	{"workflow, 243 KB", "workflow.json", byPhase, "Succeeded"},
}

func (d document) contestants() map[string]func() jobcond.Verdict {
	body := must(os.ReadFile("../../benches/data/" + d.file))
	text := string(body)
	job := &unstructured.Unstructured{}
	must(0, job.UnmarshalJSON(body))

	success, failure := fmt.Sprintf(d.condition, d.success), fmt.Sprintf(d.condition, "Failed")
	rule := must(jobcond.NewRule(success, failure, jobcond.WithDialect(jobcond.Gjson)))
	trial := &trialsv1beta1.Trial{Spec: trialsv1beta1.TrialSpec{SuccessCondition: success, FailureCondition: failure}}
	return map[string]func() jobcond.Verdict{
		trusted:      func() jobcond.Verdict { return must(rule.VerdictOfTrusted(body)) },
		checked:      func() jobcond.Verdict { return must(rule.Verdict(body)) },
		onMap:        func() jobcond.Verdict { return must(rule.VerdictOfObject(job.Object)) },
		builtinOnMap: func() jobcond.Verdict { return must(jobcond.Builtin().VerdictOfObject(job.Object)) },
		goGjson:      func() jobcond.Verdict { return byGjson(text, success, failure) },
		dropIn:       func() jobcond.Verdict { return asVerdict(must(katib.GetDeployedJobStatus(trial, job))) },
		katibsOwn:    func() jobcond.Verdict { return asVerdict(must(trialutil.GetDeployedJobStatus(trial, job))) },
	}
}

func byGjson(text, success, failure string) jobcond.Verdict {
	state, match := jobcond.Failed, gjson.Get(text, failure).Get("0")
	if !match.Exists() {
		state, match = jobcond.Succeeded, gjson.Get(text, success).Get("0")
	}
	if !match.Exists() {
		return jobcond.Verdict{State: jobcond.Running}
	}
	return jobcond.Verdict{State: state, Reason: match.Get("reason").Str, Message: match.Get("message").Str}
}

func asVerdict(status *trialutil.TrialJobStatus) jobcond.Verdict {
	return jobcond.Verdict{State: jobcond.State(status.Condition), Reason: status.Reason, Message: status.Message}
}
