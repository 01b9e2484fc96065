//go:build cluster

package main

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"jobcond"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startPlane gives the kubeconfig of a control plane that lasts as long as the test.
func startPlane(t *testing.T) string {
	folder := t.TempDir()
	control := func(verb string) {
		if output, err := exec.Command("bash", "../../../tests/cluster/control-plane.sh", verb, folder).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", verb, err, output)
		}
	}
	control("up")
	t.Cleanup(func() { control("down") })
	return filepath.Join(folder, "kubeconfig")
}

func eventually(t *testing.T, what string, isDone func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isDone(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func newJob(name string) *batchv1.Job {
	pod := corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "main", Image: "none"}}}
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       batchv1.JobSpec{BackoffLimit: ptr.To[int32](0), Template: corev1.PodTemplateSpec{Spec: pod}},
	}
}

// endPod stands in for the kubelet.
func endPod(t *testing.T, cluster kubernetes.Interface, job string, phase corev1.PodPhase, end corev1.ContainerStateTerminated) {
	pods := cluster.CoreV1().Pods("default")
	eventually(t, "the Pod of "+job, func() bool {
		for _, pod := range must(pods.List(t.Context(), metav1.ListOptions{LabelSelector: "job-name=" + job})).Items {
			pod.Status.Phase = phase
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "main", State: corev1.ContainerState{Terminated: &end}}}
			_, err := pods.UpdateStatus(t.Context(), &pod, metav1.UpdateOptions{})
			return err == nil
		}
		return false
	})
}

func TestTheControllerRecordsHowJobsFinish(t *testing.T) {
	kubeconfig := startPlane(t)
	t.Setenv("KUBECONFIG", kubeconfig)
	ctrl.SetLogger(zap.New())
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- run(ctx, []string{"batch/v1", "Job"}) }()
	defer func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	}()

	cluster := must(kubernetes.NewForConfig(must(clientcmd.BuildConfigFromFlags("", kubeconfig))))
	jobs := cluster.BatchV1().Jobs("default")
	for _, name := range []string{"idle", "good", "bad"} {
		must(jobs.Create(ctx, newJob(name), metav1.CreateOptions{}))
	}
	endPod(t, cluster, "good", corev1.PodSucceeded, corev1.ContainerStateTerminated{})
	endPod(t, cluster, "bad", corev1.PodFailed, corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled"})

	get := func(name string) *batchv1.Job { return must(jobs.Get(ctx, name, metav1.GetOptions{})) }
	recorded := func(name string) (condition jobcond.Condition) {
		eventually(t, "the annotation of "+name, func() bool {
			return json.Unmarshal([]byte(get(name).Annotations[annotation]), &condition) == nil
		})
		return condition
	}
	failed := jobcond.Condition{Type: "Finished", Status: "True", Reason: "Failed", Message: "Job has reached the specified backoff limit"}
	if got := recorded("bad"); got != failed {
		t.Errorf("got %+v", got)
	}
	if got := recorded("good"); got.Reason != "Succeeded" {
		t.Errorf("got %+v", got)
	}
	if got, ok := get("idle").Annotations[annotation]; ok {
		t.Errorf("the idle Job has %s", got)
	}

	// What a typed client returns has no TypeMeta.
	bad := get("bad")
	if verdict := must(jobcond.Builtin().VerdictOfObject(bad)); bad.Kind != "" || verdict.Reason != "BackoffLimitExceeded" {
		t.Errorf("got %+v for the kind %q", verdict, bad.Kind)
	}
	pods := must(cluster.CoreV1().Pods("default").List(ctx, metav1.ListOptions{}))
	events := must(cluster.CoreV1().Events("default").List(ctx, metav1.ListOptions{}))
	if causes := must(jobcond.Builtin().Causes(bad, pods, events)); len(causes) != 1 || causes[0].Name != "OutOfMemory" {
		t.Errorf("got %+v", causes)
	}
}
