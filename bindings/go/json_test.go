package jobcond

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// wantLossless holds a result's JSON to the engine's own answer, which is the command's line.
func wantLossless[T any](t *testing.T, request string, subjects, related []any) {
	t.Helper()
	rules := Builtin(WithClock(func() time.Time { return time.Date(2026, 12, 25, 8, 53, 40, 0, time.UTC) }))
	var result T
	var got, want any
	for _, answer := range []any{&result, &want} {
		if err := rules.ask(request, subjects, "related", related, answer); err != nil {
			t.Fatal(err)
		}
	}
	text, err := json.Marshal(result)
	if err != nil || json.Unmarshal(text, &got) != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %s, %v, want %v", text, err, want)
	}
}

func TestResultsAreWrittenAsTheCommandWritesThem(t *testing.T) {
	read := func(path string) []byte {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	oomJob := slices.Collect(bytes.Lines(read("../../examples/oom-job.jsonl")))
	wantLossless[Diagnosis](t, "diagnoseOne", []any{oomJob[0]}, []any{oomJob[1:]})
	wantLossless[Diagnosis](t, "diagnoseOne", []any{[]byte(`{"apiVersion": "v1", "kind": "Pod"}`)}, nil)

	paths, _ := filepath.Glob("../../tests/data/jobs/*.pods.json")
	if len(paths) == 0 {
		t.Fatal("there are no Pods")
	}
	for _, path := range paths {
		job := []any{read(strings.Replace(path, ".pods.", ".job.", 1))}
		wantLossless[Diagnosis](t, "diagnoseOne", job, []any{read(path)})
		wantLossless[IndexReport](t, "indexes", job, []any{read(path)})
		wantLossless[IndexReport](t, "indexes", job, nil)
	}
}
