package jobcond_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"jobcond"
)

func Example() {
	body, err := os.ReadFile("../../examples/failed-job.json")
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := jobcond.Builtin().Verdict(body)
	if err != nil {
		log.Fatal(err)
	}
	if verdict.State == jobcond.Failed {
		fmt.Println(verdict.Reason, verdict.Message)
	}
	// Output: FailedIndexes Job has failed indexes
}

func ExampleNewRule() {
	job := map[string]any{"status": map[string]any{"failed": int64(11)}}

	rule, err := jobcond.NewRule(`condition("Complete")`, `condition("Failed") || status.failed > 10`)
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := rule.VerdictOfObject(job)
	fmt.Println(verdict.State, err)
	// Output: Failed <nil>
}

func ExampleWithDialect() {
	rule, err := jobcond.NewRule(
		`status.[@this].#(phase=="Succeeded")`,
		`status.[@this].#(phase=="Failed")`,
		jobcond.WithDialect(jobcond.Gjson),
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rule.VerdictOfTrusted([]byte(`{"status": {"phase": "Failed", "message": "no such template"}}`)))
	// Output: {Failed  no such template} <nil>
}

func ExampleRule_OrFailure() {
	noon := func() time.Time { return time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC) }
	rule, err := jobcond.Builtin(jobcond.WithClock(noon)).Rule("batch", "Job")
	if err != nil {
		log.Fatal(err)
	}
	impatient, err := rule.OrFailure("age(status.startTime) > 3600")
	if err != nil {
		log.Fatal(err)
	}
	verdict, _ := impatient.Verdict([]byte(`{"status": {"startTime": "2026-01-01T10:00:00Z"}}`))
	fmt.Println(verdict.State, verdict.Message)
	// Output: Failed `age(status.startTime) > 3600` holds
}

func ExampleRuleSet_WithFile() {
	file := []byte(`
version: 1
rules:
  - group: example.com
    kind: Render
    success: status.frames == spec.frames
`)
	rules, err := jobcond.Builtin().WithFile(file)
	if err != nil {
		log.Fatal(err)
	}
	verdict, _ := rules.Verdict([]byte(`{"apiVersion": "example.com/v1", "kind": "Render",
		"spec": {"frames": 24}, "status": {"frames": 24}}`))
	fmt.Println(verdict.State)
	// Output: Succeeded
}

func ExampleRuleSet_Causes() {
	text, err := os.ReadFile("../../examples/oom-job.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	objects := slices.Collect(bytes.Lines(text))
	job, podsAndEvents := objects[0], objects[1:]

	causes, err := jobcond.Builtin().Causes(job, podsAndEvents)
	if err != nil {
		log.Fatal(err)
	}
	for _, cause := range causes {
		fmt.Println(cause.Name, cause.Outlook, cause.Container, cause.Pods)
	}
	// Output:
	// OutOfMemory ended main [shards-0-lvff6 shards-3-gl4gw shards-4-fc9nh]
	// ContainerFailed ended main [shards-1-h8766]
}

func ExampleRuleSet_Diagnose() {
	objects, err := os.ReadFile("../../examples/oom-job.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	diagnoses, err := jobcond.Builtin().Diagnose(objects)
	if err != nil {
		log.Fatal(err)
	}
	for _, each := range diagnoses {
		fmt.Println(each.Kind, each.Name, each.Standing, each.Finished, len(each.Causes))
	}
	// Output: Job shards failed 2026-12-25 17:30:42 +0000 UTC 2
}

func ExampleEvidence() {
	job, podsAndEvents := oomObjects[0], oomObjects[1:]

	rules := jobcond.Builtin()
	evidence, err := rules.NewEvidence()
	if err != nil {
		log.Fatal(err)
	}
	if err := evidence.Add(podsAndEvents); err != nil {
		log.Fatal(err)
	}
	diagnosis, err := rules.DiagnoseOne(job, evidence)
	fmt.Println(diagnosis.Causes[0].Name, err)
	// Output: OutOfMemory <nil>
}

func ExampleRuleSet_Indexes() {
	job, pods := oomObjects[0], oomObjects[1:]

	report, err := jobcond.Builtin().Indexes(job, pods)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Failed, report.Failed.Contains(3), report.BoundToFail)
	// Output: 0,1,3,4 true FailedIndexes
}

func ExampleCompile() {
	program, err := jobcond.Compile(`status.conditions.#(status == "True")#.type`)
	if err != nil {
		log.Fatal(err)
	}
	value, err := program.Eval([]byte(`{"status": {"conditions": [{"type": "Complete", "status": "True"}]}}`))
	if err != nil {
		log.Fatal(err)
	}
	var types []string
	err = value.Decode(&types)
	fmt.Println(types, err)
	// Output: [Complete] <nil>
}

func ExampleLinter_Conditions() {
	linter := jobcond.Linter{Target: jobcond.TargetKatib, Kind: "batch/Job"}
	findings, err := linter.Conditions(`status.conditions.#(type=="Completed")#|#(status=="True")#`, "")
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range findings {
		fmt.Println(finding.Severity, finding.Rule, finding.Span, finding.Suggestion)
	}
	// Output: error unknown-state {26 37} [{{26 37} "Complete"}]
}

func ExampleError() {
	_, err := jobcond.NewRule("exsits(status.endTime)", "")

	var mistake *jobcond.Error
	if errors.As(err, &mistake) {
		fmt.Println(mistake.Kind, mistake.Part, mistake.Span, mistake.Help)
	}
	// Output: Compile success {0 6} did you mean `exists`?
}
