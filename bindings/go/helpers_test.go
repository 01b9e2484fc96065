package jobcond_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"jobcond"
)

const repository = "../.."

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path ...string) []byte {
	return must(os.ReadFile(filepath.Join(path...)))
}

// shared is the folder of the cases that can't be committed.
func shared(t *testing.T) string {
	folder := os.Getenv("JOBCOND_SHARED")
	if folder == "" {
		t.Skip("JOBCOND_SHARED names no folder of cases")
	}
	return folder
}

func lines[T any](t *testing.T, path ...string) []T {
	var all []T
	for line := range bytes.Lines(read(path...)) {
		var each T
		if err := json.Unmarshal(line, &each); err != nil {
			t.Fatal(err)
		}
		all = append(all, each)
	}
	if len(all) == 0 {
		t.Fatal("there are no cases in", path)
	}
	return all
}

// decodings gives a document with each type of number: float64, json.Number, and int64 as Kubernetes has it.
func decodings(document []byte) map[string]any {
	var floats, numbers any
	if err := json.Unmarshal(document, &floats); err != nil {
		panic(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if err := decoder.Decode(&numbers); err != nil {
		panic(err)
	}
	return map[string]any{"float64": floats, "json.Number": numbers, "int64": withIntegers(numbers)}
}

func withIntegers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if integer, err := value.Int64(); err == nil {
			return integer
		}
		return must(value.Float64())
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = withIntegers(element)
		}
		return copied
	case map[string]any:
		copied := map[string]any{}
		for name, member := range value {
			copied[name] = withIntegers(member)
		}
		return copied
	default:
		return value
	}
}

func wantError(t *testing.T, err error, kind jobcond.ErrorKind) *jobcond.Error {
	t.Helper()
	var own *jobcond.Error
	if !errors.As(err, &own) || own.Kind != kind {
		t.Fatalf("got %#v, want an error of kind %s", err, kind)
	}
	return own
}

func jobRule() *jobcond.Rule {
	return must(jobcond.Builtin().Rule("batch", "Job"))
}

var failedJob = read(repository, "examples/failed-job.json")

func wantWorking(t *testing.T) {
	t.Helper()
	if verdict, err := jobRule().Verdict(failedJob); err != nil || verdict.Reason != "FailedIndexes" {
		t.Fatalf("the next call gave %v, %v", verdict, err)
	}
}
