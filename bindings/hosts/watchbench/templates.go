//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// The one that the recorded Job mounts.
const claimName = "imagenet"

// The managedFields that each writer leaves.
const (
	eventFields = `{"f:count":{},"f:firstTimestamp":{},"f:involvedObject":{},"f:lastTimestamp":{},"f:message":{},"f:reason":{},
		"f:reportingComponent":{},"f:source":{"f:component":{}},"f:type":{}}`
	controllerFields = `{"f:metadata":{"f:finalizers":{".":{},"v:\"batch.kubernetes.io/job-tracking\"":{}},"f:generateName":{},
		"f:labels":{".":{},"f:app":{},"f:batch.kubernetes.io/controller-uid":{},"f:batch.kubernetes.io/job-name":{},
		"f:controller-uid":{},"f:job-name":{}},"f:ownerReferences":{".":{},"k:{\"uid\":\"%s\"}":{}}},"f:spec":%s}`
	conditionFields = `{".":{},"f:lastProbeTime":{},"f:lastTransitionTime":{},"f:observedGeneration":{},"f:status":{},"f:type":{}}`
	kubeletFields   = `{"f:status":{"f:conditions":{"k:{\"type\":\"ContainersReady\"}":%[1]s,"k:{\"type\":\"Initialized\"}":%[1]s,
		"k:{\"type\":\"PodReadyToStartContainers\"}":%[1]s,"k:{\"type\":\"Ready\"}":%[1]s},"f:containerStatuses":{},"f:hostIP":{},
		"f:hostIPs":{},"f:observedGeneration":{},"f:phase":{},"f:podIP":{},
		"f:podIPs":{".":{},"k:{\"ip\":\"%[2]s\"}":{".":{},"f:ip":{}}},"f:startTime":{}}}`
)

// templates hold what all Jobs and Pods share. They start from a Job that a real server gave.
type templates struct {
	isLean bool
	job    batchv1.Job
	// The managedFields of a Pod's spec.
	specFields string
}

func newTemplates(isLean bool) *templates {
	t := &templates{isLean: isLean}
	check(json.Unmarshal(must(os.ReadFile("../../benches/data/job.json")), &t.job))
	t.specFields = gjson.GetBytes(t.job.ManagedFields[0].FieldsV1.Raw, "f:spec.f:template.f:spec").Raw
	spec := &t.job.Spec
	spec.Parallelism, spec.Completions, spec.BackoffLimit = ptr.To[int32](podsPerJob), ptr.To[int32](podsPerJob), ptr.To[int32](podsPerJob-1)
	if isLean {
		t.job.ManagedFields = nil
		container := corev1.Container{Name: t.container().Name, Image: t.container().Image}
		spec.Template.Spec = corev1.PodSpec{Containers: []corev1.Container{container}, RestartPolicy: corev1.RestartPolicyNever}
	}
	return t
}

func (t *templates) container() corev1.Container { return t.job.Spec.Template.Spec.Containers[0] }

// podSpec is the Job's template with what admission adds.
func (t *templates) podSpec(suffix string) corev1.PodSpec {
	spec := t.job.Spec.Template.Spec
	if t.isLean {
		return spec
	}
	spec.ServiceAccountName, spec.DeprecatedServiceAccount = "default", "default"
	spec.Priority, spec.PreemptionPolicy, spec.EnableServiceLinks = ptr.To[int32](0), ptr.To(corev1.PreemptLowerPriority), ptr.To(true)
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{
			Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: ptr.To[int64](300),
		})
	}
	token := corev1.Volume{Name: "kube-api-access-" + suffix}
	token.Projected = &corev1.ProjectedVolumeSource{DefaultMode: ptr.To[int32](0o644), Sources: []corev1.VolumeProjection{
		{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{ExpirationSeconds: ptr.To[int64](3607), Path: "token"}},
		{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"},
			Items:                []corev1.KeyToPath{{Key: "ca.crt", Path: "ca.crt"}},
		}},
		{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{
			{Path: "namespace", FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.namespace"}},
		}}},
	}}
	container := t.container()
	container.VolumeMounts = append(slices.Clip(container.VolumeMounts),
		corev1.VolumeMount{Name: token.Name, ReadOnly: true, MountPath: "/var/run/secrets/kubernetes.io/serviceaccount"})
	spec.Containers, spec.Volumes = []corev1.Container{container}, append(slices.Clip(spec.Volumes), token)
	return spec
}

func (t *templates) podManagers(p *pod) []metav1.ManagedFieldsEntry {
	managers := []metav1.ManagedFieldsEntry{
		manager("kube-controller-manager", "", p.created, fmt.Sprintf(controllerFields, p.job.uid, t.specFields)),
	}
	if p.stage >= creating {
		managers = append(managers, manager("kubelet", "status", p.changed, fmt.Sprintf(kubeletFields, conditionFields, p.address())))
	}
	return managers
}

func manager(name, subresource string, at time.Time, fields string) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{
		Manager: name, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: "v1", Time: timeOrNil(at),
		FieldsType: "FieldsV1", FieldsV1: &metav1.FieldsV1{Raw: []byte(fields)}, Subresource: subresource,
	}
}
