//go:build linux

package main

import (
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// A fate is what happens to all the Pods of a Job. But for the first, each is the name of its cause.
type fate string

const (
	succeeds    fate = ""
	outOfMemory fate = "OutOfMemory"
	crashes     fate = "ContainerFailed"
	// They get a node later, and succeed.
	waitsForNode fate = "Unschedulable"
	// They are deleted when the Job passes its deadline.
	lacksImage fate = "ImagePull"
)

// Its length shares no factor with the number of namespaces, so that each has every fate.
var fates = [21]fate{3: outOfMemory, 8: waitsForNode, 13: crashes, 18: lacksImage}

// When things happen, as shares of a Job's life.
const (
	nodeFreedAt   = 0.4
	workEndsAt    = 0.7
	eventsLastFor = 0.25
	warnedEvery   = 0.1
)

const noNode = "0/200 nodes are available: 8 node(s) had untolerated taint {dedicated: infra}, 192 Insufficient cpu. " +
	"no new claims to deallocate, preemption: 0/200 nodes are available: 200 No preemption victims found for incoming pod."

func (c *cluster) share(ofLife float64) time.Duration {
	return time.Duration(ofLife * float64(c.life()))
}

// pace is the most that a component takes to react.
func (c *cluster) pace() time.Duration {
	return min(time.Second, c.share(0.02))
}

func (c *cluster) createJob(number int) {
	j := &job{
		identity:  c.newIdentity(namespaceName(number), fmt.Sprintf("resnet-trial-%d-%s", number, c.suffix())),
		templates: c.templates,
		fate:      fates[number%len(fates)],
		workEnds:  c.elapsed + c.share(workEndsAt),
		deadline:  c.share(workEndsAt),
	}
	c.put(c.jobs, j)
	c.expect(j, "running", succeeds)
	c.soon(func() {
		for range podsPerJob {
			c.createPod(j)
		}
		j.started, j.active = c.now, podsPerJob
		c.put(c.jobs, j)
	})
	c.after(c.share(workEndsAt)+3*c.pace(), func() { c.endJob(j) })
	c.after(c.life(), func() {
		c.remove(c.jobs, j)
		c.answers.noteDeletion(j.key())
		c.soon(func() { c.deletePods(j) })
	})
}

func (c *cluster) expect(j *job, standing string, cause fate) {
	c.answers.expect(j.key(), answer{standing, string(cause)}, c.now)
}

func (c *cluster) createPod(j *job) {
	p := &pod{identity: c.newIdentity(j.namespace, j.name+"-"+c.suffix()), job: j, hasFinalizer: true}
	j.pods = append(j.pods, p)
	c.put(c.pods, p)
	c.tell(j.identity, "Job", "job-controller", corev1.EventTypeNormal, "SuccessfulCreate", "Created pod: "+p.name)
	if j.fate != waitsForNode {
		c.soon(func() { c.bind(p) })
		return
	}
	c.after(c.share(nodeFreedAt), func() { c.soon(func() { c.bind(p) }) })
	c.soon(func() {
		p.stage, p.changed = unschedulable, c.now
		c.put(c.pods, p)
		c.expect(j, "stuck", waitsForNode)
		c.warnWhile(p, unschedulable, "default-scheduler", "FailedScheduling", noNode)
	})
}

func (c *cluster) bind(p *pod) {
	p.stage, p.bound, p.node = bound, c.now, c.random.IntN(nodeCount)
	c.put(c.pods, p)
	c.tell(p.identity, "Pod", "default-scheduler", corev1.EventTypeNormal, "Scheduled",
		fmt.Sprintf("Successfully assigned %s/%s to %s", p.namespace, p.name, nodeName(p.node)))
	if p.job.bound++; p.job.bound == podsPerJob && p.job.fate == waitsForNode {
		c.expect(p.job, "running", succeeds)
	}
	c.soon(func() {
		p.stage, p.changed = creating, c.now
		c.put(c.pods, p)
		c.soon(func() { c.start(p) })
	})
}

func (c *cluster) start(p *pod) {
	kubeletTells := func(reason, message string) {
		c.tell(p.identity, "Pod", "kubelet", corev1.EventTypeNormal, reason, message)
	}
	j, image := p.job, c.templates.container().Image
	if j.fate == lacksImage {
		kubeletTells("Pulling", fmt.Sprintf("Pulling image %q", image))
		p.stage = pullFailed
		c.put(c.pods, p)
		c.expect(j, "stuck", lacksImage)
		c.warnWhile(p, pullFailed, "kubelet", "Failed", fmt.Sprintf("Failed to pull image %q: not found", image))
		return
	}
	kubeletTells("Pulled", fmt.Sprintf("Container image %q already present on machine", image))
	kubeletTells("Created", "Created container: trainer")
	kubeletTells("Started", "Started container trainer")
	p.stage, p.started, p.changed = running, c.now, c.now
	c.put(c.pods, p)
	if j.ready++; j.ready == podsPerJob {
		c.put(c.jobs, j)
	}
	left := j.workEnds - c.elapsed
	c.disturb(p, left)
	c.after(left, func() { c.soon(func() { c.exit(p) }) })
}

// disturb makes changes to one running Pod that change no answer: two to an annotation, and two to its status.
func (c *cluster) disturb(p *pod, within time.Duration) {
	for i := range 4 {
		c.after(time.Duration(c.random.Int64N(int64(within))), func() {
			if i%2 == 0 {
				p.checkpoints++
			} else {
				p.isUnready, p.changed = !p.isUnready, c.now
			}
			c.put(c.pods, p)
		})
	}
}

func (c *cluster) exit(p *pod) {
	p.stage, p.changed = exited, c.now
	c.put(c.pods, p)
	if p.job.fails() {
		c.expect(p.job, "running", p.job.fate)
	}
	c.soon(func() {
		p.hasFinalizer = false
		c.put(c.pods, p)
	})
}

func (j *job) fails() bool { return j.fate != succeeds && j.fate != waitsForNode }

func (c *cluster) endJob(j *job) {
	j.active, j.ready, j.ended = 0, 0, c.now
	foretold, final, eventType := batchv1.JobFailureTarget, batchv1.JobFailed, corev1.EventTypeWarning
	reason, message := batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit"
	switch {
	case j.fate == lacksImage:
		reason, message = batchv1.JobReasonDeadlineExceeded, "Job was active longer than specified deadline"
	case !j.fails():
		foretold, final, eventType = batchv1.JobSuccessCriteriaMet, batchv1.JobComplete, corev1.EventTypeNormal
		reason, message = batchv1.JobReasonCompletionsReached, "Reached expected number of succeeded pods"
	}
	for _, conditionType := range []batchv1.JobConditionType{foretold, final} {
		j.addCondition(conditionType, reason, message)
		c.put(c.jobs, j)
	}
	c.tell(j.identity, "Job", "job-controller", eventType, reason, message)
	switch {
	case !j.fails():
		c.expect(j, "succeeded", succeeds)
	case j.fate == lacksImage && !c.isLive:
		// No client saw its Pods, and their Events may or may not have expired.
		c.expect(j, "failed", anyCause)
	default:
		c.expect(j, "failed", j.fate)
	}
	if j.fate == lacksImage {
		for _, p := range j.pods {
			c.tell(j.identity, "Job", "job-controller", corev1.EventTypeNormal, "SuccessfulDelete", "Deleted pod: "+p.name)
		}
		c.deletePods(j)
	}
}

func (c *cluster) deletePods(j *job) {
	for _, p := range j.pods {
		p.deleted, p.hasFinalizer = c.now, false
		c.put(c.pods, p)
		c.remove(c.pods, p)
	}
	j.pods = nil
}

// tell makes an Event, which expires unless it is repeated. A lean cluster has none.
func (c *cluster) tell(about identity, kind, component, eventType, reason, message string) *event {
	e := &event{
		identity: c.newIdentity(about.namespace, fmt.Sprintf("%s.%016x", about.name, c.random.Uint64())),
		about:    about, kind: kind, component: component, eventType: eventType, reason: reason, message: message,
	}
	c.repeat(e)
	return e
}

func (c *cluster) repeat(e *event) {
	if c.isLean {
		return
	}
	e.count++
	e.last = c.now
	c.put(c.events, e)
	count := e.count
	c.after(c.share(eventsLastFor), func() {
		if e.count == count {
			c.remove(c.events, e)
		}
	})
}

func (c *cluster) warnWhile(p *pod, stage stage, component, reason, message string) {
	e := c.tell(p.identity, "Pod", component, corev1.EventTypeWarning, reason, message)
	var again func()
	again = func() {
		if p.stage == stage && p.deleted.IsZero() {
			c.repeat(e)
			c.after(c.share(warnedEvery), again)
		}
	}
	c.after(c.share(warnedEvery), again)
}
