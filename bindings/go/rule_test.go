package jobcond_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"jobcond"
)

func TestErrorsCarryTheirPlace(t *testing.T) {
	_, err := jobcond.NewRule("'é' == exsits(a)", "a &&\n  len(1) > 0")
	first := wantError(t, err, jobcond.CompileError)
	if first.Span != (jobcond.Span{Start: 8, End: 14}) || first.Column != 8 || !strings.Contains(first.Render(), "^^^^^^") {
		t.Errorf("got %+v", *first)
	}
	if want := "there is no function `exsits` (success, line 1, column 8); did you mean `exists`?"; err.Error() != want {
		t.Errorf("got %q", err)
	}
	if len(first.Further) != 1 || first.Further[0].Part != jobcond.PartFailure || !strings.Contains(first.Further[0].Error(), "line 2") {
		t.Errorf("got %+v", first.Further)
	}

	_, err = jobRule().Verdict([]byte("{\"status\":\n  {\"phase\" \"Failed\"}}"))
	if malformed := wantError(t, err, jobcond.DocumentError); malformed.Line != 2 || malformed.Column != 12 {
		t.Errorf("got %+v", *malformed)
	}

	verdict, err := must(jobRule().OrFailure("status.failed + 1 > 2")).Verdict([]byte(`{"status": {"failed": []}}`))
	if mistyped := wantError(t, err, jobcond.TypeError); mistyped.IndexInPart != 1 || verdict.State != "" {
		t.Errorf("got %v, %+v", verdict, *mistyped)
	}
}

func TestBadSettingsAreErrors(t *testing.T) {
	_, err := jobcond.NewRule("", "")
	wantError(t, err, jobcond.RulesError)
	_, err = jobcond.NewRule("a", "b", jobcond.WithDialect("cel"))
	if want := "there is no dialect `cel`; write `jobcond`, `gjson` or `argo`"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
	_, err = jobcond.Linter{}.Manifest([]byte("workflow.yaml"))
	wantError(t, err, jobcond.DocumentError)
	_, err = jobcond.Linter{Allow: []string{"no-such-rule"}}.Expression("a")
	wantError(t, err, jobcond.RulesError)
	_, err = jobcond.Linter{Kind: "Jbo"}.Expression("a")
	wantError(t, err, jobcond.NoRuleError)
	_, err = jobcond.Builtin(jobcond.WithLimits(jobcond.Limits{DocumentBytes: 1})).Verdict(failedJob)
	wantError(t, err, jobcond.LimitError)
}

func TestTextThatIsNotUTF8IsRefusedWithItsPlace(t *testing.T) {
	_, err := jobcond.NewRule("a", "b ==\n 'é\xff'")
	if got := wantError(t, err, jobcond.SyntaxError); got.Error() != "the failure expression is not UTF-8 (line 2, column 4)" {
		t.Errorf("got %v", err)
	}
	_, err = jobcond.Builtin().WithFile([]byte("\xff\xfev\x00"))
	wantError(t, err, jobcond.RulesError)
	_, err = jobcond.Linter{}.Manifest([]byte("kind: \xff"))
	wantError(t, err, jobcond.DocumentError)
}

func TestEachLimitIsPassedOn(t *testing.T) {
	large := []byte(`{"a": [` + strings.Repeat(`{"b": 1}, `, 40_000) + `1]}`)
	for name, limits := range map[string]jobcond.Limits{
		"expression_bytes": {ExpressionBytes: 4},
		"expression_depth": {ExpressionDepth: 1},
		"document_bytes":   {DocumentBytes: 100},
		"document_depth":   {DocumentDepth: 2},
		"work_per_byte":    {WorkPerByte: 1},
		"built_per_byte":   {BuiltPerByte: 1},
	} {
		program, err := jobcond.Compile("[[a.#.b], a, a]", jobcond.WithLimits(limits))
		if err == nil {
			_, err = program.Eval(large)
		}
		if !strings.Contains(wantError(t, err, jobcond.LimitError).Message, name) {
			t.Errorf("got %v, want %s", err, name)
		}
		wantWorking(t)
	}
	few := jobcond.WithLimits(jobcond.Limits{YAMLAliasNodes: 1})
	_, err := jobcond.NewRuleSet(few).WithFile(read(repository, "tests/data/rules-v1.yaml"))
	wantError(t, err, jobcond.LimitError)
}

func TestADerivedRuleLeavesItsBaseAlone(t *testing.T) {
	base := must(jobcond.Builtin(jobcond.WithDialect(jobcond.Argo)).Rule("batch", "Job"))
	rule := must(base.OrSuccess("status.succeeded > 2"))
	rule = must(must(rule.WithReason(`"First"`)).WithReason(`"Enough"`))
	rule = must(rule.WithMessage("status.note"))
	job := []byte(`{"status": {"succeeded": 3, "note": "three will do"}}`)
	if got := must(rule.Verdict(job)); got != (jobcond.Verdict{State: jobcond.Succeeded, Reason: "Enough", Message: "three will do"}) || !got.IsFinished() {
		t.Errorf("got %+v", got)
	}
	if got := must(base.Verdict(job)); got.IsFinished() || len(base.Sources()) != 2 || len(rule.Sources()) != 5 {
		t.Errorf("got %+v from %+v", got, base.Sources())
	}
}

func TestTheClockIsReadOnlyIfItIsUsed(t *testing.T) {
	reads := 0
	clock := jobcond.WithClock(func() time.Time { reads++; return time.Unix(90, 500_000_000) })
	must(must(jobcond.NewRule("a", "b", clock)).Verdict([]byte("{}")))
	program := must(jobcond.Compile("now()", clock))
	if got := must(program.Eval([]byte("{}"))); got.String() != "90.5" || reads != 1 || !program.UsesClock() {
		t.Errorf("got %s after %d reads", got, reads)
	}

	late := must(jobcond.NewRule("", `age("2020-01-01T00:00:00Z") > 0`))
	rules := must(jobcond.NewRuleSet().WithRule("", "Pod", late))
	if got := must(rules.Verdict([]byte(`{"apiVersion": "v1", "kind": "Pod"}`))); got.State != jobcond.Failed || !late.UsesClock() {
		t.Errorf("the system's clock gave %v", got)
	}
}

func TestRuleFilesLieOverTheSet(t *testing.T) {
	rules := must(jobcond.NewRuleSet().WithFile(read(repository, "tests/data/rules-v1.yaml")))
	want := []jobcond.GroupKind{{"example.com", "Render"}, {"example.com", "Encode"}, {"example.com", "Legacy"}}
	if got := must(rules.Kinds()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	legacy := verdictCase{State: jobcond.Succeeded, Object: []byte(`{"apiVersion": "example.com/v1", "kind": "Legacy", "status": {"phase": "Done"}}`)}
	legacy.check(t, rules)
	_, err := rules.Rule("batch", "Job")
	wantError(t, err, jobcond.NoRuleError)

	_, err = rules.WithFile([]byte("version: 1\nrules:\n- {group: a.b, kind: C, success: exsits(a)}"))
	if got := wantError(t, err, jobcond.CompileError); got.Line != 3 || got.Column != 34 {
		t.Errorf("got %v", err)
	}
}

func TestARuleIsCheckedAlikeWhicheverWayItCameIn(t *testing.T) {
	for _, with := range []func(group, kind string) (*jobcond.RuleSet, error){
		func(group, kind string) (*jobcond.RuleSet, error) {
			return jobcond.Builtin().WithRule(group, kind, must(jobcond.NewRule("status.done", "")))
		},
		func(group, kind string) (*jobcond.RuleSet, error) {
			return jobcond.Builtin().WithFile(fmt.Appendf(nil, "version: 1\nrules: [{group: %q, kind: %q, success: status.done}]", group, kind))
		},
	} {
		_, err := with("batch/v1", "Job")
		wantError(t, err, jobcond.RulesError)

		rules := must(with("batch", "job"))
		verdictCase{State: jobcond.Failed, Object: failedJob}.check(t, rules)
		verdictCase{State: jobcond.Succeeded, Object: []byte(`{"apiVersion": "batch/v1", "kind": "Job", "status": {"done": true}}`)}.check(t, rules)

		rules = must(with("*", "*"))
		verdictCase{State: jobcond.Succeeded, Object: []byte(`{"apiVersion": "a.b/v1", "kind": "C", "status": {"done": true}}`)}.check(t, rules)
		_, err = rules.Verdict([]byte(`{"apiVersion": "batch/v1", "kind": "JobList", "items": []}`))
		wantError(t, err, jobcond.DocumentError)
	}
}

func TestTheLinterKnowsTheStagesOfASet(t *testing.T) {
	const early = `status.phase in ["Done", "Queued"]`
	if findings := must(jobcond.Linter{Kind: "example.com/Render"}.Conditions(early, "")); findings != nil {
		t.Errorf("got %v", findings)
	}
	rules := must(jobcond.Builtin().WithFile(read(repository, "examples/render.yaml")))
	if findings := must(jobcond.Linter{Kind: "Render", Rules: rules}.Conditions(early, "")); !strings.Contains(fmt.Sprint(findings), "queued") {
		t.Errorf("got %v", findings)
	}
}

func TestARuleFileAddsCauses(t *testing.T) {
	rules := must(jobcond.Builtin().WithFile([]byte(
		"version: 1\ncauses:\n- {cause: BadInput, outlook: ended, each: container, when: exit.exitCode == 65," +
			" exitCode: exit.exitCode, since: exit.finishedAt}")))
	pod := []byte(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "status": {"phase": "Failed", "containerStatuses": [
		{"name": "main", "state": {"terminated": {"exitCode": 65, "finishedAt": "2026-01-01T12:00:00Z"}}}]}}`)
	exitCode := int64(65)
	want := []jobcond.Cause{{Name: "BadInput", Outlook: jobcond.Ended, Pods: []string{"p"}, Container: "main",
		ExitCode: &exitCode, Since: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)}}
	if got := must(rules.Causes(pod, nil)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestEvidenceThatWouldCountForNothingIsRefused(t *testing.T) {
	for _, bad := range []any{map[string]any{"metadata": map[string]any{"name": "p"}}, []byte("{"), "Pod", []int{1}} {
		_, err := jobcond.Builtin().Causes(failedJob, []any{}, bad)
		if got := wantError(t, err, jobcond.DocumentError); got.Origin != "related[1]" || !strings.Contains(got.Error(), "related[1]") {
			t.Errorf("%v: got %v", bad, err)
		}
	}
}

func TestKueuesCondition(t *testing.T) {
	want := &jobcond.Condition{Type: "Finished", Status: "True", Reason: "Failed", Message: "Job has failed indexes"}
	if got := must(jobRule().KueueCondition(decodings(failedJob)["int64"])); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := must(jobcond.Builtin().KueueCondition(decodings(failedJob)["int64"])); !reflect.DeepEqual(got, want) {
		t.Errorf("by the set, got %+v", got)
	}
	if got := must(jobRule().KueueCondition(map[string]any{})); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestTheLintersSettings(t *testing.T) {
	linter := jobcond.Linter{Schemas: [][]byte{read(repository, "tests/data/lint/render-crd.yaml")}}
	findings := must(linter.Conditions("", "exists(status.nothingLikeIt)"))
	if len(findings) != 1 || findings[0].Part != jobcond.PartFailure || !strings.HasSuffix(findings[0].String(), "[unknown-field]") ||
		!strings.Contains(findings[0].Render(), "^^^") {
		t.Fatalf("got %+v", findings)
	}
	linter.Allow = []string{"unknown-field"}
	if findings := must(linter.Expression("exists(status.nothingLikeIt)")); findings != nil {
		t.Errorf("got %+v", findings)
	}
	// The module has no clock of its own to fall back on.
	if findings := must(jobcond.Linter{Kind: "batch/Job"}.Conditions(`condition("Complete")`, `condition("Failed") || age(status.startTime) > now()`)); findings != nil {
		t.Errorf("got %+v", findings)
	}
}

func TestAValueIsMarshalledAsItself(t *testing.T) {
	values := []jobcond.Value{must(must(jobcond.Compile("kind")).Eval(failedJob)), must(must(jobcond.Compile("none")).Eval(failedJob))}
	if got := string(must(json.Marshal(values))); got != `["Job",null]` {
		t.Errorf("got %s", got)
	}
}
