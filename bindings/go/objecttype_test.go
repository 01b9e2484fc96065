package jobcond

import "testing"

func TestTypesAreKnownByTheirPackages(t *testing.T) {
	kinds, err := Builtin().Kinds()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"k8s.io/api/batch/v1", "Job", "batch/v1"},
		{"k8s.io/api/core/v1", "PodList", "v1"},
		{"k8s.io/api/events/v1", "Event", "events.k8s.io/v1"},
		{"volcano.sh/apis/pkg/apis/batch/v1alpha1", "Job", "batch.volcano.sh/v1alpha1"},
		{"sigs.k8s.io/kueue/apis/kueue/v1beta2", "Workload", "kueue.x-k8s.io/v1beta2"},
		{"sigs.k8s.io/jobset/api/jobset/v1alpha2", "JobSetList", "jobset.x-k8s.io/v1alpha2"},
		{"github.com/kubeflow/katib/pkg/apis/controller/experiments/v1beta1", "Experiment", "kubeflow.org/v1beta1"},
		{"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1", "Experiment", "argoproj.io/v1alpha1"},
		{"github.com/kubeflow/spark-operator/v2/api/v1beta2", "SparkApplication", "sparkoperator.k8s.io/v1beta2"},
		{"github.com/tektoncd/pipeline/pkg/apis/pipeline/v1", "TaskRun", "tekton.dev/v1"},
		{"github.com/ray-project/kuberay/ray-operator/apis/ray/v1", "RayJob", "ray.io/v1"},
		{"example.com/apis/batch/v1", "Job", ""},
		{"example.com/apis/v1", "Workflow", ""},
		{"example.com/argoproj/kubeflow/v1", "Experiment", ""},
		{"k8s.io/api/storage/v1", "StorageClass", ""},
	} {
		if got := typeOfStruct(c[0], c[1], kinds); got.APIVersion != c[2] {
			t.Errorf("%s.%s: got %+v, want %q", c[0], c[1], got, c[2])
		}
	}
}
