//go:build linux

package main

import (
	"crypto/sha256"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

func (id identity) metadata(resourceVersion string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: id.name, Namespace: id.namespace, UID: id.uid,
		ResourceVersion: resourceVersion, CreationTimestamp: metav1.NewTime(id.created),
	}
}

func timeOrNil(t time.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return ptr.To(metav1.NewTime(t))
}

type job struct {
	identity
	templates            *templates
	fate                 fate
	workEnds, deadline   time.Duration
	pods                 []*pod
	started, ended       time.Time
	active, bound, ready int32
	conditions           []batchv1.JobCondition
}

func (j *job) addCondition(conditionType batchv1.JobConditionType, reason, message string) {
	at := metav1.NewTime(j.ended)
	j.conditions = append(j.conditions, batchv1.JobCondition{
		Type: conditionType, Status: corev1.ConditionTrue, LastProbeTime: at, LastTransitionTime: at, Reason: reason, Message: message,
	})
}

func (j *job) podLabels() map[string]string {
	labels := map[string]string{batchv1.ControllerUidLabel: string(j.uid), batchv1.JobNameLabel: j.name}
	if !j.templates.isLean {
		labels["app"], labels["controller-uid"], labels["job-name"] = "resnet", string(j.uid), j.name
	}
	return labels
}

func (j *job) build(resourceVersion string) any {
	built := batchv1.Job{ObjectMeta: j.metadata(resourceVersion), Spec: j.templates.job.Spec}
	built.Generation, built.Labels, built.ManagedFields = 1, j.templates.job.Labels, j.templates.job.ManagedFields
	built.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{batchv1.ControllerUidLabel: string(j.uid)}}
	built.Spec.Template.Labels = j.podLabels()
	if j.fate == lacksImage {
		built.Spec.ActiveDeadlineSeconds = ptr.To(int64(j.deadline.Seconds()))
	}
	if j.started.IsZero() {
		return built
	}
	built.Status = batchv1.JobStatus{
		Conditions: j.conditions, StartTime: timeOrNil(j.started), Active: j.active, Ready: &j.ready,
		Terminating: ptr.To[int32](0), UncountedTerminatedPods: &batchv1.UncountedTerminatedPods{},
	}
	switch {
	case j.ended.IsZero():
	case j.fails():
		built.Status.Failed = podsPerJob
	default:
		built.Status.Succeeded, built.Status.CompletionTime = podsPerJob, timeOrNil(j.ended)
	}
	return built
}

type stage int

const (
	pending stage = iota
	unschedulable
	bound
	creating
	pullFailed
	running
	exited
)

type pod struct {
	identity
	job                              *job
	stage                            stage
	node, checkpoints                int
	bound, started, changed, deleted time.Time
	hasFinalizer, isUnready          bool
}

func (p *pod) build(resourceVersion string) any {
	templates := p.job.templates
	built := corev1.Pod{ObjectMeta: p.metadata(resourceVersion), Spec: templates.podSpec(p.name[len(p.name)-5:]), Status: p.status()}
	built.Labels, built.DeletionTimestamp = p.job.podLabels(), timeOrNil(p.deleted)
	built.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "batch/v1", Kind: "Job", Name: p.job.name, UID: p.job.uid, Controller: ptr.To(true)},
	}
	if p.checkpoints > 0 {
		built.Annotations = map[string]string{"example.com/checkpoint": fmt.Sprint(p.checkpoints)}
	}
	if p.stage >= bound {
		built.Spec.NodeName = nodeName(p.node)
	}
	if templates.isLean {
		return built
	}
	built.GenerateName, built.Generation = p.job.name+"-", 1
	built.OwnerReferences[0].BlockOwnerDeletion = ptr.To(true)
	built.ManagedFields = templates.podManagers(p)
	if p.hasFinalizer {
		built.Finalizers = []string{batchv1.JobTrackingFinalizer}
	}
	return built
}

func condition(conditionType corev1.PodConditionType, holds bool, since time.Time, reasonIfNot string) corev1.PodCondition {
	made := corev1.PodCondition{Type: conditionType, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(since)}
	if !holds {
		made.Status, made.Reason = corev1.ConditionFalse, reasonIfNot
	}
	return made
}

func (p *pod) address() string { return fmt.Sprintf("10.244.%d.%d", p.node, p.uid[0]) }

func (p *pod) status() corev1.PodStatus {
	status := corev1.PodStatus{Phase: corev1.PodPending, QOSClass: corev1.PodQOSBurstable}
	scheduled := condition(corev1.PodScheduled, true, p.bound, "")
	switch p.stage {
	case pending:
		return status
	case unschedulable:
		scheduled = condition(corev1.PodScheduled, false, p.changed, corev1.PodReasonUnschedulable)
		scheduled.Message = noNode
		fallthrough
	case bound:
		status.Conditions = []corev1.PodCondition{scheduled}
		return status
	}

	container, whyUnready := p.containerStatus(), "ContainersNotReady"
	switch {
	case p.stage == running:
		status.Phase = corev1.PodRunning
	case p.stage == exited && p.job.fails():
		status.Phase, whyUnready = corev1.PodFailed, "PodFailed"
	case p.stage == exited:
		status.Phase, whyUnready = corev1.PodSucceeded, "PodCompleted"
	}
	ready := condition(corev1.PodReady, container.Ready, p.changed, whyUnready)
	status.StartTime, status.ContainerStatuses = timeOrNil(p.bound), []corev1.ContainerStatus{container}
	status.Conditions = []corev1.PodCondition{ready, scheduled}
	if p.job.templates.isLean {
		return status
	}
	status.Conditions = []corev1.PodCondition{
		condition(corev1.PodReadyToStartContainers, p.stage == pullFailed || p.stage == running, p.changed, ""),
		condition(corev1.PodInitialized, true, p.bound, ""),
		ready,
		condition(corev1.ContainersReady, container.Ready, p.changed, whyUnready),
		scheduled,
	}
	status.ObservedGeneration = 1
	for i := range status.Conditions {
		status.Conditions[i].ObservedGeneration = 1
	}
	status.HostIP, status.PodIP = fmt.Sprint("10.1.0.", p.node), p.address()
	status.HostIPs, status.PodIPs = []corev1.HostIP{{IP: status.HostIP}}, []corev1.PodIP{{IP: status.PodIP}}
	return status
}

func (p *pod) containerStatus() corev1.ContainerStatus {
	spec := p.job.templates.container()
	status := corev1.ContainerStatus{
		Name: spec.Name, Image: spec.Image, Ready: p.stage == running && !p.isUnready, Started: ptr.To(p.stage == running),
	}
	if !p.job.templates.isLean {
		for _, mount := range p.job.templates.podSpec(p.name[len(p.name)-5:]).Containers[0].VolumeMounts {
			status.VolumeMounts = append(status.VolumeMounts,
				corev1.VolumeMountStatus{Name: mount.Name, MountPath: mount.MountPath, ReadOnly: mount.ReadOnly})
		}
		if p.stage >= running {
			status.ContainerID = fmt.Sprintf("containerd://%x", sha256.Sum256([]byte(p.uid)))
			status.ImageID = fmt.Sprintf("vision/resnet-trainer@sha256:%x", sha256.Sum256([]byte(spec.Image)))
			status.AllocatedResources, status.Resources = spec.Resources.Requests, &spec.Resources
		}
	}
	switch p.stage {
	case creating:
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}
	case pullFailed:
		status.State.Waiting = &corev1.ContainerStateWaiting{
			Reason: "ImagePullBackOff", Message: fmt.Sprintf("Back-off pulling image %q: ErrImagePull: not found", spec.Image),
		}
	case running:
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(p.started)}
	case exited:
		exit := corev1.ContainerStateTerminated{
			Reason: "Completed", StartedAt: metav1.NewTime(p.started), FinishedAt: metav1.NewTime(p.changed), ContainerID: status.ContainerID,
		}
		switch p.job.fate {
		case outOfMemory:
			exit.ExitCode, exit.Reason = 137, "OOMKilled"
		case crashes:
			exit.ExitCode, exit.Reason = 1, "Error"
		}
		status.State.Terminated = &exit
	}
	return status
}

type event struct {
	identity
	about                                       identity
	kind, component, eventType, reason, message string
	count                                       int32
	last                                        time.Time
}

func (e *event) build(resourceVersion string) any {
	built := corev1.Event{
		ObjectMeta: e.metadata(resourceVersion),
		InvolvedObject: corev1.ObjectReference{
			Kind: e.kind, Namespace: e.namespace, Name: e.about.name, UID: e.about.uid, APIVersion: "v1", ResourceVersion: resourceVersion,
		},
		Reason: e.reason, Message: e.message, Type: e.eventType, Count: e.count,
		FirstTimestamp: metav1.NewTime(e.created), LastTimestamp: metav1.NewTime(e.last),
		Source: corev1.EventSource{Component: e.component}, ReportingController: e.component,
	}
	built.ManagedFields = []metav1.ManagedFieldsEntry{manager(e.component, "", e.last, eventFields)}
	if e.kind == "Job" {
		built.InvolvedObject.APIVersion = "batch/v1"
	}
	if e.component == "kubelet" {
		built.InvolvedObject.FieldPath = "spec.containers{trainer}"
		built.Source.Host, built.ReportingInstance = nodeName(0), nodeName(0)
	}
	return built
}

type node struct{ identity }

func (n *node) build(resourceVersion string) any {
	ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(n.created)}
	return corev1.Node{ObjectMeta: n.metadata(resourceVersion), Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{ready}}}
}

type claim struct{ identity }

func (c *claim) build(resourceVersion string) any {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: c.metadata(resourceVersion),
		Spec:       corev1.PersistentVolumeClaimSpec{VolumeName: "pvc-" + string(c.uid)},
		Status:     corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound},
	}
}
