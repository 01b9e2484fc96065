package jobcond_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"jobcond"
)

func TestATrapLeavesTheNextCallWorking(t *testing.T) {
	rule := jobRule()
	must(rule.Verdict(failedJob))
	deep := jobcond.WithLimits(jobcond.Limits{ExpressionDepth: 1 << 20})
	for range 3 {
		_, err := jobcond.Compile(strings.Repeat("[", 30_000)+strings.Repeat("]", 30_000), deep)
		wantError(t, err, jobcond.EngineError)
		wantWorking(t)
	}
}

func TestTheDeepestExpressionsFitTheStack(t *testing.T) {
	for _, pair := range [][2]string{{"[", "]"}, {"!(", ")"}, {"a.#(", ")"}, {"any(a, ", ")"}, {"if(a, ", ", b)"}} {
		for depth := 20; depth <= 64; depth += 11 {
			expression := strings.Repeat(pair[0], depth) + `matches(b, "` + strings.Repeat("(", 30) + "a" + strings.Repeat(")", 30) + `")` + strings.Repeat(pair[1], depth)
			must(jobcond.Linter{Kind: "batch/Job"}.Conditions(expression, ""))
			if _, err := jobcond.Compile(expression); err != nil {
				wantError(t, err, jobcond.LimitError)
			}
		}
	}
	nested := strings.Repeat("[", 999) + strings.Repeat("]", 999)
	must(jobcond.Linter{}.Manifest([]byte("apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec: " + nested)))
	must(must(jobcond.Compile("@ugly == @this")).Eval([]byte(nested)))
}

func TestMalformedTrustedTextDoesNoHarm(t *testing.T) {
	for end := range len(failedJob) {
		if _, err := jobcond.Builtin().VerdictOfTrusted(failedJob[:end]); err != nil && err.(*jobcond.Error).Kind == jobcond.EngineError {
			t.Fatalf("cut at %d: %v", end, err)
		}
	}
}

func TestADocumentPastTheLimitIsRefusedUnread(t *testing.T) {
	// Untouched, it takes no memory.
	_, err := jobRule().VerdictOfTrusted(make([]byte, 1<<30+2<<20))
	wantError(t, err, jobcond.LimitError)
	wantWorking(t)
}

func TestConcurrentCallersGetTheirOwnAnswers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	shared := must(jobcond.NewRule("", "status.failed > 0"))
	var callers sync.WaitGroup
	for caller := range 32 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			for round := range 100 {
				reason := fmt.Sprint(caller, "-", round)
				pod := map[string]any{"apiVersion": "v1", "kind": "Pod", "status": map[string]any{"phase": "Failed", "failed": 1, "reason": reason}}
				own := must(jobcond.NewRule("", fmt.Sprintf("status.reason == %q", reason)))
				for _, judge := range []judge{shared, own, jobcond.Builtin()} {
					if verdict, err := judge.VerdictOfObject(pod); verdict.Reason != reason {
						t.Errorf("got %v, %v, want %s", verdict, err, reason)
					}
				}
			}
		}()
	}
	callers.Wait()
}

// heap includes the engine's memory, which wazero keeps in a slice.
func heap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func wantFlatMemory(t *testing.T, rounds int, work func(round int)) {
	if testing.Short() {
		rounds /= 20
	}
	for round := range rounds / 2 {
		work(round)
	}
	before := heap()
	for round := range rounds {
		work(round)
	}
	// The slice that holds the engine's memory grows by a quarter at a time.
	if growth := heap() - before; growth > 4<<20 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func TestMemoryIsFlatOverAMillionVerdicts(t *testing.T) {
	rule, job := jobRule(), decodings(failedJob)["int64"]
	wantFlatMemory(t, 500_000, func(int) {
		must(rule.VerdictOfTrusted(failedJob))
		must(rule.VerdictOfObject(job))
	})
}

func TestMemoryIsFlatOverRulesThatAreDropped(t *testing.T) {
	kept := must(jobcond.NewRule("status.done", ""))
	wantFlatMemory(t, 100_000, func(round int) {
		must(jobcond.NewRule("", fmt.Sprint("status.failed > ", round)))
	})
	if verdict := must(kept.Verdict([]byte(`{"status": {"done": true}}`))); verdict.State != jobcond.Succeeded {
		t.Errorf("a rule that was kept gives %v", verdict)
	}
}

func TestMemoryComesBackAfterAHugeDocument(t *testing.T) {
	wantWorking(t)
	before := heap()
	huge := append(bytes.Repeat([]byte(" "), 100<<20), failedJob...)
	if verdict := must(jobRule().Verdict(huge)); verdict.State != jobcond.Failed {
		t.Errorf("got %v", verdict)
	}
	if growth := heap() - before; growth > 8<<20 {
		t.Errorf("the heap is %d bytes larger", growth)
	}
	wantWorking(t)
}
