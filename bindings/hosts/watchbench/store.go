//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// How many changes of one type a watch may fall behind before it is told to list again.
const historyLength = 50_000

type key struct{ namespace, name string }

// An object writes its present state, without kind and apiVersion, as a List has it.
type object interface {
	key() key
	build(resourceVersion string) any
}

type item struct {
	key
	version int
	json    []byte
}

type change struct {
	item
	verb string
}

type resource struct {
	group, kind, plural string
	isNamespaced        bool

	items map[key]item
	// The objects that were put before the store went live, and have no JSON yet.
	unwritten map[key]object
	history   []change
	// The version of the newest change that is no longer in the history.
	forgotten int
	// Closed at the next change.
	changed chan struct{}
}

func (r *resource) apiVersion() string {
	return strings.TrimPrefix(r.group+"/v1", "/")
}

// A store stands for etcd. Its lock guards the resources too.
type store struct {
	sync.Mutex
	resources                         []*resource
	jobs, pods, events, nodes, claims *resource
	version                           int
	// Until then it keeps no history, so that a past can be made up quickly.
	isLive bool
}

func newStore() *store {
	s := &store{version: 1_000_000}
	add := func(group, kind string, isNamespaced bool) *resource {
		r := &resource{
			group: group, kind: kind, plural: strings.ToLower(kind) + "s", isNamespaced: isNamespaced,
			items: map[key]item{}, unwritten: map[key]object{}, changed: make(chan struct{}),
		}
		s.resources = append(s.resources, r)
		return r
	}
	s.pods = add("", "Pod", true)
	s.events = add("", "Event", true)
	s.nodes = add("", "Node", false)
	s.claims = add("", "PersistentVolumeClaim", true)
	s.jobs = add("batch", "Job", true)
	add("batch", "CronJob", true)
	for _, kind := range []string{"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"} {
		add("apps", kind, true)
	}
	return s
}

func (s *store) write(o object) item {
	s.version++
	return item{o.key(), s.version, must(json.Marshal(o.build(strconv.Itoa(s.version))))}
}

func (s *store) goLive() {
	for _, r := range s.resources {
		for key, o := range r.unwritten {
			r.items[key] = s.write(o)
		}
		r.unwritten = nil
	}
	s.isLive = true
}

func (s *store) put(r *resource, o object) {
	if !s.isLive {
		r.unwritten[o.key()] = o
		return
	}
	verb := "ADDED"
	if _, exists := r.items[o.key()]; exists {
		verb = "MODIFIED"
	}
	written := s.write(o)
	r.items[o.key()] = written
	r.publish(change{written, verb})
}

func (s *store) remove(r *resource, o object) {
	if !s.isLive {
		delete(r.unwritten, o.key())
		return
	}
	delete(r.items, o.key())
	r.publish(change{s.write(o), "DELETED"})
}

func (r *resource) publish(c change) {
	r.history = append(r.history, c)
	if len(r.history) > historyLength {
		r.forgotten = r.history[0].version
		r.history = r.history[1:]
	}
	close(r.changed)
	r.changed = make(chan struct{})
}

// snapshot gives the objects in etcd's order, and the version that they are of.
func (s *store) snapshot(r *resource, selects func(key) bool) ([]item, int) {
	s.Lock()
	defer s.Unlock()
	var items []item
	for _, it := range r.items {
		if selects(it.key) {
			items = append(items, it)
		}
	}
	slices.SortFunc(items, func(a, b item) int {
		if a.namespace != b.namespace {
			return strings.Compare(a.namespace, b.namespace)
		}
		return strings.Compare(a.name, b.name)
	})
	return items, s.version
}

// since gives the changes after a version, the version that they lead to, and a channel that tells of the next.
func (s *store) since(r *resource, version int) ([]change, int, <-chan struct{}, error) {
	s.Lock()
	defer s.Unlock()
	if version < r.forgotten {
		return nil, 0, nil, fmt.Errorf("too old resource version: %d (%d)", version, r.forgotten)
	}
	first := sort.Search(len(r.history), func(i int) bool { return r.history[i].version > version })
	return r.history[first:], s.version, r.changed, nil
}

// counts are of the Jobs, the Pods and the Events.
type counts [3]int

func (s *store) counts() counts {
	s.Lock()
	defer s.Unlock()
	return counts{len(s.jobs.items), len(s.pods.items), len(s.events.items)}
}
