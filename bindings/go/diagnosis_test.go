package jobcond_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"jobcond"
)

var (
	oomDump    = read(repository, "examples/oom-job.jsonl")
	oomObjects = slices.Collect(bytes.Lines(oomDump))
	atSix      = jobcond.Builtin(jobcond.WithClock(func() time.Time { return time.Date(2026, 12, 25, 18, 0, 0, 0, time.UTC) }))
)

func failedPod(name string) map[string]any {
	return map[string]any{
		"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": name},
		"status": map[string]any{"phase": "Failed", "reason": "Evicted"},
	}
}

func evidenceOf(objects ...any) *jobcond.Evidence {
	evidence := must(jobcond.Builtin().NewEvidence())
	must(0, evidence.Add(objects...))
	return evidence
}

func TestADiagnosisHasIdentityStandingAndTimes(t *testing.T) {
	all := must(atSix.Diagnose(oomDump))
	if len(all) != 1 {
		t.Fatalf("got %+v", all)
	}
	got := all[0]
	said := fmt.Sprintln(got.Group, got.Kind, got.Namespace, got.Name, got.Reason, got.Standing, got.Basis, got.Finished.Sub(got.Started), *got.DurationSeconds)
	if said != "batch Job prod shards FailedIndexes failed built-in 8s 8\n" || got.UID == "" || got.Causes[0].Name != "OutOfMemory" {
		t.Errorf("got %+v", got)
	}
	if one := must(atSix.DiagnoseOne(oomObjects[0], oomObjects[1:])); !reflect.DeepEqual(one, got) {
		t.Errorf("alone it is %+v", one)
	}
}

func TestAWorkloadThatCantBeJudgedLosesNoOther(t *testing.T) {
	bare := []byte(`{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "bare", "uid": "1"}}`)
	all, err := atSix.Diagnose(bare, failedPod("whole"))
	message := wantError(t, err, jobcond.DocumentError).Error()
	if len(all) != 1 || all[0].Name != "whole" || !strings.Contains(message, "bare") || !strings.Contains(message, "only its `metadata`") {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestAKindWithNoRuleIsAGap(t *testing.T) {
	render := []byte(`{"apiVersion": "example.com/v1", "kind": "Render", "metadata": {"name": "a"}, "status": {"done": true}}`)
	_, err := atSix.Diagnose(render)
	wantError(t, err, jobcond.NoRuleError)
	if gaps := must(atSix.Gaps(render, failedPod("b"))); !strings.Contains(strings.Join(gaps, " "), "Render") {
		t.Errorf("got %q", gaps)
	}
	rules := must(atSix.WithRule("example.com", "Render", must(jobcond.NewRule("status.done", ""))))
	if all := must(rules.Diagnose(render)); all[0].Basis != jobcond.BasisYours || all[0].Standing != jobcond.StandingSucceeded {
		t.Errorf("got %+v", all)
	}
}

func TestARegistrysTokenIsWithheld(t *testing.T) {
	pod := []byte(`{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed", "message": "as 'a': dckr_jti_Zm9v"}}`)
	verdictCase{Object: pod, State: jobcond.Failed, Message: []byte(`"as 'a': [withheld]"`)}.check(t, atSix)
	if got := must(atSix.DiagnoseOne(pod)); got.Message != "as 'a': [withheld]" {
		t.Errorf("got %+v", got)
	}
}

func TestEvidenceFollowsItsUpdates(t *testing.T) {
	evidence := evidenceOf(oomObjects[0])
	wantAsOf := func(objects ...any) {
		t.Helper()
		if got, want := must(atSix.Diagnose(evidence)), must(atSix.Diagnose(objects...)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	wantAsOf(oomObjects[0])
	must(0, evidence.Add(oomDump, oomDump))
	wantAsOf(oomDump)
	if got, want := must(atSix.Indexes(oomObjects[0], evidence)), must(atSix.Indexes(oomObjects[0], oomDump)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	must(0, evidence.Remove(oomObjects[1:], failedPod("unknown")))
	wantAsOf(oomObjects[0])

	wantError(t, evidence.Add([]byte("{")), jobcond.DocumentError)
	wantAsOf(oomObjects[0])
	_, err := atSix.Diagnose(evidence, oomDump)
	wantError(t, err, jobcond.DocumentError)

	evidence.Close()
	evidence.Close()
	_, err = atSix.Diagnose(evidence)
	wantError(t, err, jobcond.ValueError)
}

func TestRemovingMakesRoomInEvidence(t *testing.T) {
	evidence := must(jobcond.Builtin(jobcond.WithLimits(jobcond.Limits{DocumentBytes: 1000})).NewEvidence())
	must(0, evidence.Add(failedPod("a")))
	wantError(t, evidence.Add(failedPod("b")), jobcond.LimitError)
	must(0, evidence.Remove(failedPod("a")))
	must(0, evidence.Add(failedPod("b")))
}

func TestEvidenceIsSafeForConcurrentUse(t *testing.T) {
	evidence := evidenceOf(oomDump)
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			for round := range 10 {
				must(0, evidence.Add(failedPod(fmt.Sprint(caller, "-", round))))
				if causes := must(atSix.Causes(oomObjects[0], evidence)); len(causes) != 2 {
					t.Errorf("got %+v", causes)
				}
			}
		}()
	}
	callers.Wait()
	if all := must(atSix.Diagnose(evidence)); len(all) != 81 {
		t.Errorf("got %d diagnoses", len(all))
	}
}

func TestTheMemoryOfEvidenceComesBack(t *testing.T) {
	large := failedPod("large")
	large["spec"] = map[string]any{"padding": strings.Repeat(" ", 8<<20)}
	wantWorking(t)
	before := heap()
	closed := evidenceOf(large)
	if growth := heap() - before; growth < 8<<20 {
		t.Fatalf("it takes only %d bytes", growth)
	}
	closed.Close()
	evidenceOf(large)
	// The runtime cleans up in a goroutine of its own.
	for tries := 0; heap()-before > 4<<20; tries++ {
		if tries == 500 {
			t.Fatalf("the heap is %d bytes larger", heap()-before)
		}
		time.Sleep(10 * time.Millisecond)
	}
	wantError(t, closed.Add(large), jobcond.ValueError)
}

func TestIndexReports(t *testing.T) {
	for _, c := range lines[struct {
		Name              string
		Completed, Failed []int
	}](t, repository, "tests/data/jobs/expected.jsonl") {
		report := must(atSix.Indexes(read(repository, "tests/data/jobs", c.Name+".job.json")))
		if !slices.Equal(slices.Collect(report.Completed.All()), c.Completed) || report.Failed.Len() != len(c.Failed) || report.Failures != nil {
			t.Errorf("%s: got %+v", c.Name, report)
		}
	}
	report := must(atSix.Indexes(oomObjects[0], oomObjects[1:]))
	if !report.Failed.Contains(3) || report.Failed.Contains(2) || report.Failures[3] != 1 || *report.Indexes[0].LastFailure.ExitCode != 137 {
		t.Errorf("got %s", must(json.Marshal(report)))
	}
	if withNone := must(atSix.Indexes(oomObjects[0], []any{})); withNone.Failures == nil {
		t.Errorf("got %+v", withNone)
	}
}
