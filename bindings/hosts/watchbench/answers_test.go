//go:build linux

package main

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestAnswersAreHeldToWhatTheClusterDid(t *testing.T) {
	a, job := newAnswers(), key{"lab", "train"}
	a.startSoak()
	at := func(seconds time.Duration) time.Time { return a.since.Add(seconds * time.Second) }
	hear := func(standing, cause string, now time.Time) error {
		const line = `{"namespace":"lab","name":"train","standing":%q,"causes":[{"cause":%q}]}`
		return a.hear(fmt.Appendf(nil, line, standing, cause), now)
	}
	a.expect(job, answer{"running", ""}, at(1))
	a.expect(job, answer{"stuck", "ImagePull"}, at(2))

	if a.outstanding() == nil || a.missed() != 2 {
		t.Error("silence passes")
	}
	if hear("succeeded", "", at(3)) == nil {
		t.Error("a false success passes")
	}
	if hear("stuck", "Unschedulable", at(4)) != nil || a.stray != 1 || a.outstanding() == nil {
		t.Error("a wrong cause passes")
	}
	if hear("stuck", "ImagePull", at(5)) != nil || a.outstanding() != nil || a.missed() != 0 {
		t.Error("the right answer fails")
	}
	if want := []time.Duration{4 * time.Second, 3 * time.Second}; !slices.Equal(a.delays, want) {
		t.Errorf("the delays are %v, not %v", a.delays, want)
	}
	if hear("running", "", at(6)) != nil || a.stray != 2 || a.outstanding() == nil {
		t.Error("an answer of the past passes")
	}
}
