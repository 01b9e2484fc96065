//go:build linux

package main

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

const (
	podsPerJob     = 5
	namespaceCount = 20
	nodeCount      = 200
)

// A cluster plays the controllers, the scheduler and the kubelets. It creates Jobs at a steady
// rate and deletes each at the same age, so that it stays the same size.
type cluster struct {
	settings
	*store
	answers   *answers
	templates *templates
	random    *rand.Rand
	// What happens at set times, and what a component is about to do.
	plans, reactions agenda
	// The time of the step that is being taken, from the start of the soak, and by the clock.
	elapsed time.Duration
	now     time.Time
}

// newCluster has already lived for as long as a Job does.
func newCluster(settings settings) *cluster {
	c := &cluster{
		settings: settings, store: newStore(), answers: newAnswers(),
		templates: newTemplates(settings.isLean), random: rand.New(rand.NewPCG(1, 2)),
	}
	started := time.Now()
	c.elapsed, c.now = -c.life(), started.Add(-c.life())
	for i := range nodeCount {
		c.put(c.nodes, &node{c.newIdentity("", nodeName(i))})
	}
	for i := range namespaceCount {
		c.put(c.claims, &claim{c.newIdentity(namespaceName(i), claimName)})
	}
	c.createJobs(0)
	for c.nextDue() < 0 {
		c.takeStep(started.Add(c.nextDue()))
	}
	c.settle(started)
	c.goLive()
	return c
}

func nodeName(number int) string      { return fmt.Sprintf("gpu-node-%03d", number%nodeCount) }
func namespaceName(number int) string { return fmt.Sprintf("team-%02d", number%namespaceCount) }

// life is how long a Job exists.
func (s settings) life() time.Duration {
	return time.Duration(float64(s.jobCount) / s.churn * float64(time.Second))
}

func (c *cluster) createJobs(number int) {
	c.createJob(number)
	c.after(c.life()/time.Duration(c.jobCount), func() { c.createJobs(number + 1) })
}

// run takes the steps of so long a time, each when it is due. It returns how many changes they made.
func (c *cluster) run(soak time.Duration) int {
	started, firstVersion := time.Now(), c.version
	for c.nextDue() < soak {
		time.Sleep(time.Until(started.Add(c.nextDue())))
		c.takeStep(time.Now())
	}
	c.settle(time.Now())
	return c.version - firstVersion
}

// settle lets the components react at once, before the cluster stands still. A Pod that was left
// half started would in time hold up its Job.
func (c *cluster) settle(now time.Time) {
	c.Lock()
	defer c.Unlock()
	c.now = now
	for c.reactions.Len() > 0 {
		heap.Pop(&c.reactions).(step).take()
	}
}

// next is the agenda with the earliest step.
func (c *cluster) next() *agenda {
	if c.reactions.Len() > 0 && c.reactions[0].due < c.plans[0].due {
		return &c.reactions
	}
	return &c.plans
}

func (c *cluster) nextDue() time.Duration { return (*c.next())[0].due }

func (c *cluster) takeStep(now time.Time) {
	c.Lock()
	defer c.Unlock()
	next := heap.Pop(c.next()).(step)
	c.elapsed, c.now = next.due, now
	next.take()
}

func (c *cluster) after(delay time.Duration, take func()) {
	heap.Push(&c.plans, step{c.elapsed + delay, take})
}

// soon scatters the Pods of a Job, which would otherwise all change at once.
func (c *cluster) soon(take func()) {
	delay := time.Duration(c.random.Int64N(int64(c.pace())))
	heap.Push(&c.reactions, step{c.elapsed + delay, take})
}

type identity struct {
	namespace, name string
	uid             types.UID
	created         time.Time
}

func (id identity) key() key { return key{id.namespace, id.name} }

func (c *cluster) newIdentity(namespace, name string) identity {
	hex := fmt.Sprintf("%016x%016x", c.random.Uint64(), c.random.Uint64())
	uid := fmt.Sprintf("%s-%s-4%s-a%s-%s", hex[:8], hex[8:12], hex[13:16], hex[17:20], hex[20:])
	return identity{namespace, name, types.UID(uid), c.now}
}

// suffix is as the server adds to a generateName.
func (c *cluster) suffix() string {
	const letters = "bcdfghjklmnpqrstvwxz2456789"
	suffix := make([]byte, 5)
	for i := range suffix {
		suffix[i] = letters[c.random.IntN(len(letters))]
	}
	return string(suffix)
}

type step struct {
	due  time.Duration
	take func()
}

// An agenda is a heap, with the earliest step first.
type agenda []step

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].due < a[j].due }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(s any)        { *a = append(*a, s.(step)) }

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
