// Package hosts_test tries the package on the real types of Kubernetes and Katib.
package hosts_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	trialsv1beta1 "github.com/kubeflow/katib/pkg/apis/controller/trials/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"jobcond"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// typed decodes as a typed client does, leaving TypeMeta empty. It gives nil for other kinds.
func typed(text []byte) runtime.Object {
	var meta metav1.TypeMeta
	must(0, json.Unmarshal(text, &meta))
	object := map[string]runtime.Object{
		"batch/v1 Job":               &batchv1.Job{},
		"v1 Pod":                     &corev1.Pod{},
		"v1 Event":                   &corev1.Event{},
		"apps/v1 Deployment":         &appsv1.Deployment{},
		"apps/v1 StatefulSet":        &appsv1.StatefulSet{},
		"apps/v1 DaemonSet":          &appsv1.DaemonSet{},
		"kubeflow.org/v1beta1 Trial": &trialsv1beta1.Trial{},
	}[meta.APIVersion+" "+meta.Kind]
	if object != nil {
		must(0, json.Unmarshal(text, object))
		object.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	}
	return object
}

func TestTypedObjectsGiveTheVerdictsOfTheirJSON(t *testing.T) {
	var documents [][]byte
	paths := must(filepath.Glob("../../tests/data/jobs/*.job.json"))
	if shared := os.Getenv("JOBCOND_SHARED"); shared != "" {
		paths = append(paths, must(filepath.Glob(shared+"/workloads/objects/*/*.json"))...)
		for line := range bytes.Lines(must(os.ReadFile(shared + "/rollouts/expected.jsonl"))) {
			var rollout struct{ Object json.RawMessage }
			must(0, json.Unmarshal(line, &rollout))
			documents = append(documents, rollout.Object)
		}
	}
	for _, path := range paths {
		documents = append(documents, must(os.ReadFile(path)))
	}

	compared := 0
	for _, text := range documents {
		var untyped unstructured.Unstructured
		must(0, untyped.UnmarshalJSON(text))
		objects := []any{untyped, &untyped, untyped.Object}
		if object := typed(text); object != nil {
			objects = append(objects, object, reflect.ValueOf(object).Elem().Interface())
			compared++
		}
		want := must(jobcond.Builtin().Verdict(text))
		for _, object := range objects {
			if got, err := jobcond.Builtin().VerdictOfObject(object); got != want {
				t.Errorf("%T %s: got %+v, %v, want %+v", object, untyped.GetName(), got, err, want)
			}
		}
	}
	if compared < 10 {
		t.Errorf("only %d objects had a type", compared)
	}
}

func TestKatibsTrialIsKnownByItsType(t *testing.T) {
	trial := &trialsv1beta1.Trial{}
	trial.MarkTrialStatusFailed("TrialFailed", "no metrics")
	if got, err := jobcond.Builtin().VerdictOfObject(trial); got.Message != "no metrics" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTypedObjectsGiveTheCausesOfTheirJSON(t *testing.T) {
	var texts [][]byte
	var objects []runtime.Object
	var pods corev1.PodList
	for line := range bytes.Lines(must(os.ReadFile("../../examples/oom-job.jsonl"))) {
		texts, objects = append(texts, line), append(objects, typed(line))
		if pod, ok := typed(line).(*corev1.Pod); ok {
			pods.Items = append(pods.Items, *pod)
		}
	}
	want := must(jobcond.Builtin().Causes(texts[0], texts[1:]))
	for _, related := range []any{objects, pods, &pods, pods.Items} {
		if got, err := jobcond.Builtin().Causes(objects[0], related); len(got) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%T: got %+v, %v, want %+v", related, got, err, want)
		}
	}
	if got, want := must(jobcond.Builtin().Diagnose(objects)), must(jobcond.Builtin().Diagnose(texts)); len(got) != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatIsNoWholeObjectIsRefused(t *testing.T) {
	text := must(os.ReadFile("../../examples/failed-job.json"))
	job := typed(text).(*batchv1.Job)
	notFound := apierrors.NewNotFound(batchv1.Resource("jobs"), "train")
	rule := must(jobcond.Builtin().Rule("batch", "Job"))
	for _, object := range []any{
		&batchv1.JobList{Items: []batchv1.Job{*job}},
		&unstructured.UnstructuredList{},
		watch.Event{Type: watch.Modified, Object: job},
		notFound,
		notFound.ErrStatus,
		job.Status,
		&metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, ObjectMeta: job.ObjectMeta},
		&metav1.PartialObjectMetadata{ObjectMeta: job.ObjectMeta},
		job.ObjectMeta,
		bytes.NewReader(text),
	} {
		_, byRule := rule.VerdictOfObject(object)
		_, bySet := jobcond.Builtin().VerdictOfObject(object)
		_, asCondition := rule.KueueCondition(object)
		if byRule == nil || bySet == nil || asCondition == nil {
			t.Errorf("%T: got %v; %v; %v", object, byRule, bySet, asCondition)
		}
	}
	if verdict, err := rule.VerdictOfObject(&batchv1.Job{}); verdict.State != jobcond.Running {
		t.Errorf("a new Job gives %v, %v", verdict, err)
	}
}

func TestMetadataAloneIsRefusedByARuleThatReadsSomeOfIt(t *testing.T) {
	partial := &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Name: "web", Generation: 1},
	}
	if verdict, err := jobcond.Builtin().VerdictOfObject(partial); err == nil {
		t.Errorf("got %v", verdict)
	}
	if diagnoses, err := jobcond.Builtin().Diagnose([]*metav1.PartialObjectMetadata{partial}); err == nil {
		t.Errorf("got %v", diagnoses)
	}
	annotated := must(jobcond.NewRule("exists(metadata.annotations.done)", ""))
	if verdict, err := annotated.VerdictOfObject(partial); verdict.State != jobcond.Running {
		t.Errorf("a rule that reads nothing else gives %v, %v", verdict, err)
	}
}
