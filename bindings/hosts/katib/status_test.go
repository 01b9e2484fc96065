package katib

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	experimentsv1beta1 "github.com/kubeflow/katib/pkg/apis/controller/experiments/v1beta1"
	trialsv1beta1 "github.com/kubeflow/katib/pkg/apis/controller/trials/v1beta1"
	trialutil "github.com/kubeflow/katib/pkg/controller.v1beta1/trial/util"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"jobcond"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// job decodes as a client does, with int64 for whole numbers.
func job(text []byte) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	must(0, kubejson.Unmarshal(text, &object.Object))
	return object
}

func trialWith(pair conditions) *trialsv1beta1.Trial {
	return &trialsv1beta1.Trial{Spec: trialsv1beta1.TrialSpec{SuccessCondition: pair.success, FailureCondition: pair.failure}}
}

// compare asks both functions for a new Trial and for a running one, and counts the answers.
func compare(t *testing.T, pair conditions, job *unstructured.Unstructured, answers map[trialutil.ConditionType]int) {
	t.Helper()
	running := trialWith(pair)
	running.Status.Conditions = []trialsv1beta1.TrialCondition{{Type: trialsv1beta1.TrialRunning, Status: corev1.ConditionTrue}}
	for _, trial := range []*trialsv1beta1.Trial{trialWith(pair), running} {
		want, wantErr := trialutil.GetDeployedJobStatus(trial, job)
		got, err := GetDeployedJobStatus(trial, job)
		if !reflect.DeepEqual(got, want) || err != nil || wantErr != nil {
			t.Errorf("%v on %s %s: got %+v, %v; Katib gives %+v, %v", pair, job.GetKind(), job.GetName(), got, err, want, wantErr)
		}
		if want != nil {
			answers[want.Condition]++
		}
	}
}

func wantEachState(t *testing.T, answers map[trialutil.ConditionType]int) {
	t.Helper()
	t.Log(answers)
	if len(answers) != 3 {
		t.Errorf("the cases gave only %v", answers)
	}
}

type verdictCase struct {
	Success, Failure string
	Object           json.RawMessage
}

func verdictCases(path string) (cases []verdictCase) {
	for line := range bytes.Lines(must(os.ReadFile(path))) {
		var c verdictCase
		must(0, json.Unmarshal(line, &c))
		cases = append(cases, c)
	}
	return cases
}

func compareOnCases(t *testing.T, path string) {
	answers := map[trialutil.ConditionType]int{}
	for _, c := range verdictCases(path) {
		named := job(c.Object)
		named.SetName("trial")
		for _, pair := range []conditions{{c.Success, c.Failure}, {c.Success, ""}, {"", c.Failure}, {}} {
			compare(t, pair, job(c.Object), answers)
			compare(t, pair, named, answers)
		}
	}
	wantEachState(t, answers)
}

func shared(t *testing.T, path string) string {
	folder := os.Getenv("JOBCOND_SHARED")
	if folder == "" {
		t.Skip("JOBCOND_SHARED names no folder of cases")
	}
	return filepath.Join(folder, path)
}

func TestKatibsAnswersOnTheVerdictCases(t *testing.T) {
	compareOnCases(t, "../../../tests/data/cases/verdicts.jsonl")
	compareOnCases(t, shared(t, "cases/verdicts.jsonl"))
}

// Each pair of conditions, from the cases and from Katib's examples, runs on each workload.
func TestKatibsAnswersOnTheWorkloads(t *testing.T) {
	pairs := map[conditions]bool{}
	for _, c := range verdictCases(shared(t, "cases/verdicts.jsonl")) {
		pairs[conditions{c.Success, c.Failure}] = true
	}
	for _, path := range must(filepath.Glob(shared(t, "workloads/experiments/*.yaml"))) {
		var experiment experimentsv1beta1.Experiment
		must(0, yaml.Unmarshal(must(os.ReadFile(path)), &experiment))
		experiment.SetDefault()
		pairs[conditions{experiment.Spec.TrialTemplate.SuccessCondition, experiment.Spec.TrialTemplate.FailureCondition}] = true
	}
	workloads := must(filepath.Glob(shared(t, "workloads/objects/*/*.json")))
	t.Log(len(pairs), "pairs on", len(workloads), "workloads")
	answers := map[trialutil.ConditionType]int{}
	for _, path := range workloads {
		workload := job(must(os.ReadFile(path)))
		for pair := range pairs {
			compare(t, pair, workload, answers)
		}
	}
	wantEachState(t, answers)
}

func TestAMalformedConditionIsAnError(t *testing.T) {
	_, err := GetDeployedJobStatus(trialWith(conditions{"status.a", `status.conditions.#(type=="Failed"`}), job([]byte("{}")))
	var mistake *jobcond.Error
	if !errors.As(err, &mistake) || mistake.Part != jobcond.PartFailure {
		t.Errorf("got %v", err)
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	for i := range 2 * mostRules {
		must(GetDeployedJobStatus(trialWith(conditions{fmt.Sprint("status.a", i), ""}), job([]byte("{}"))))
	}
	if rules.Len() != mostRules {
		t.Errorf("it has %d rules", rules.Len())
	}
}
