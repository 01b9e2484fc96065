//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"time"
)

const anyCause = "*"

// An answer is what a line says of a Job. Its causes are joined by commas.
type answer struct{ standing, causes string }

type expectation struct {
	answer
	since time.Time
}

func (e expectation) isMetBy(given answer) bool {
	return e.standing == given.standing && (e.causes == given.causes || e.causes == anyCause)
}

// A history has each answer that has been right for a Job.
type history struct {
	expected []expectation
	// How many of those jobcond has given or passed over.
	reached int
	// Whether its last line was one of them.
	isRight   bool
	isDeleted bool
}

// answers holds jobcond's lines to what the cluster did.
type answers struct {
	sync.Mutex
	jobs map[key]*history
	// The start of the soak, once it has started.
	since time.Time
	// From each change of an answer in the soak to its line, or to that of a later one if it was passed over.
	delays []time.Duration
	// The lines that say nothing new, or have causes that were never right. The watches of two types
	// don't keep step, so a right program may print the latter for a moment.
	stray int
}

func newAnswers() *answers { return &answers{jobs: map[key]*history{}} }

func (a *answers) expect(job key, right answer, since time.Time) {
	a.Lock()
	defer a.Unlock()
	h := a.jobs[job]
	if h == nil {
		h = &history{}
		a.jobs[job] = h
	}
	if len(h.expected) == 0 || h.expected[len(h.expected)-1].answer != right {
		h.expected = append(h.expected, expectation{right, since})
	}
}

func (a *answers) noteDeletion(job key) {
	a.Lock()
	defer a.Unlock()
	a.jobs[job].isDeleted = true
}

func (a *answers) startSoak() {
	a.Lock()
	defer a.Unlock()
	a.since = time.Now()
}

// hear takes a line of `jobcond watch -o json`. A standing that its Job never had is an error.
func (a *answers) hear(text []byte, now time.Time) error {
	var line struct {
		Namespace, Name, Standing string
		Causes                    []struct{ Cause string }
	}
	if err := json.Unmarshal(text, &line); err != nil {
		return err
	}
	var causes []string
	for _, each := range line.Causes {
		causes = append(causes, each.Cause)
	}
	given := answer{line.Standing, strings.Join(slices.Compact(causes), ",")}

	a.Lock()
	defer a.Unlock()
	h := a.jobs[key{line.Namespace, line.Name}]
	if h == nil || !slices.ContainsFunc(h.expected, func(e expectation) bool { return e.standing == given.standing }) {
		return fmt.Errorf("a wrong standing: %s", text)
	}
	if a.since.IsZero() {
		// Nothing changes before the soak, so only the last answer is right.
		h.reached = max(h.reached, len(h.expected)-1)
	}
	isMet := func(e expectation) bool { return e.isMetBy(given) }
	passedOver := slices.IndexFunc(h.expected[h.reached:], isMet)
	if passedOver < 0 {
		log.Printf("a stray line: %s", text)
		a.stray++
		h.isRight = h.reached > 0 && isMet(h.expected[h.reached-1])
		return nil
	}
	for _, e := range h.expected[h.reached:][:passedOver+1] {
		if !a.since.IsZero() {
			a.delays = append(a.delays, now.Sub(e.since))
		}
	}
	h.reached, h.isRight = h.reached+passedOver+1, true
	return nil
}

// outstanding tells of a Job that exists, and whose last line is not its present answer.
func (a *answers) outstanding() error {
	a.Lock()
	defer a.Unlock()
	for job, h := range a.jobs {
		if !h.isDeleted && (!h.isRight || h.reached < len(h.expected)) {
			return fmt.Errorf("jobcond has not said %v of %v", h.expected[len(h.expected)-1].answer, job)
		}
	}
	return nil
}

// missed counts the answers of the soak that were never given, as their Job was deleted first.
func (a *answers) missed() int {
	a.Lock()
	defer a.Unlock()
	missed := 0
	for _, h := range a.jobs {
		for _, e := range h.expected[h.reached:] {
			if e.since.After(a.since) {
				missed++
			}
		}
	}
	return missed
}
