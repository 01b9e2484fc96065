package jobcond_test

import (
	"encoding/json"
	"errors"
	"math"
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
	"time"

	"jobcond"
)

// sameAsItsJSON holds EvalObject to Eval on what encoding/json writes.
func sameAsItsJSON(t *testing.T, program *jobcond.Program, expression string, object any) {
	t.Helper()
	text := must(json.Marshal(object))
	want, wantErr := program.Eval(text)
	got, gotErr := program.EvalObject(object)
	if got != want || (gotErr == nil) != (wantErr == nil) {
		t.Fatalf("%s on %s: got %s, %v, want %s, %v", expression, text, got, gotErr, want, wantErr)
	}
}

func pick[T any](random *rand.Rand, choices ...T) T {
	return choices[random.IntN(len(choices))]
}

func randomValue(random *rand.Rand, depth int) any {
	switch shape := random.IntN(4); {
	case depth == 0 || shape == 0:
		return pick[any](random, nil, true, "a", "<é>\n", "\xff", int64(1), int64(math.MinInt64), 2, uint8(3), 1.0, 1.5,
			1e21, 1e-7, math.Copysign(0, -1), float32(0.1), json.Number("1.0"), map[string]any(nil), []any(nil),
			[]string{"a", "b"}, map[string]int{"b": 1, "a": 2}, json.RawMessage(`{"a": [1]}`), []byte("a"))
	case shape == 1:
		elements := []any{}
		for range random.IntN(4) {
			elements = append(elements, randomValue(random, depth-1))
		}
		return elements
	default:
		return randomMap(random, depth)
	}
}

func randomMap(random *rand.Rand, depth int) map[string]any {
	members := map[string]any{}
	for range 1 + random.IntN(5) {
		members[pick(random, "a", "b", "A", "ab", "0", "<")] = randomValue(random, depth-1)
	}
	return members
}

func TestAMapGivesWhatItsJSONGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		expression := pick(random, "a", "b", "a*", "*")
		for range random.IntN(4) {
			expression += "." + pick(random, "a", "b", "A", "0", "1", "#", "?", "*", "@values", "@keys", "@tostr",
				"#(a>0)", "#(b)#", `#(=="a")`, "[a,b.a]", "[@this].#(a)", "@values.#(a)")
		}
		expression = strings.ReplaceAll(pick(random, "%", "%", "exists(%)", "[%,a.b]", "any(%, exists(a))", "% ?? b"), "%", expression)
		program, err := jobcond.Compile(expression)
		if err != nil {
			continue
		}
		for range 8 {
			sameAsItsJSON(t, program, expression, randomMap(random, 4))
		}
	}
}

type phase string

type loud string

func (l *loud) MarshalJSON() ([]byte, error) { return json.Marshal(strings.ToUpper(string(*l))) }

type label struct{ Name string }

func (l label) MarshalText() ([]byte, error) { return []byte("#" + l.Name), nil }

type Inline struct {
	Promoted string `json:"promoted,omitempty"`
}

type Optional struct{ Maybe int8 }

type Clash struct{ Twice, Other bool }

type clashing struct {
	Clash
	Twice int8
}

type leaf struct {
	A int8     `json:"a,omitempty"`
	B *float32 `json:"b"`
}

type sample struct {
	Inline `json:",inline"`
	*Optional
	Phase   phase  `json:"phase"`
	Skipped string `json:"-"`
	//lint:ignore SA5008 this is how encoding/json spells the name "-".
	Dash     bool             `json:"-,"`
	Quoted   int16            `json:"quoted,string"`
	Zero     struct{ A bool } `json:"zero,omitzero"`
	Loud     loud             `json:"loud"`
	Louds    map[string]loud  `json:"louds"`
	Label    label            `json:"label"`
	Leaf     **leaf           `json:"leaf,omitempty"`
	Leaves   []leaf           `json:"leaves,omitempty"`
	ByName   map[phase]*leaf  `json:"byName"`
	ByNumber map[int8]leaf    `json:"byNumber"`
	Pair     [2]leaf          `json:"pair"`
	Bytes    []byte           `json:"bytes"`
	Clashing clashing         `json:"clashing"`
	Untagged uint8
}

func TestAStructGivesWhatItsJSONGives(t *testing.T) {
	expressions := []string{"@this", "*", "@keys", "promoted", "Maybe", "phase", "Skipped", `\-`, "quoted", "zero", "zero.A",
		"loud", "louds.*", "label", "label.Name", "leaf.a", "leaf.b", "leaves.#", "leaves.#.a", "leaves.#(b>0).a", "byName.*.a",
		"byNumber.*.b", "pair.1.a", "bytes", "bytes.#", "clashing.Twice", "clashing.Other", "Untagged", "untagged", "Inline", "exists(leaf)"}
	for _, expression := range expressions {
		program := must(jobcond.Compile(expression))
		sameAsItsJSON(t, program, expression, &sample{})
		random := oldrand.New(oldrand.NewSource(1))
		for range 30 {
			value, _ := quick.Value(reflect.TypeFor[sample](), random)
			sameAsItsJSON(t, program, expression, value.Addr().Interface())
		}
	}
}

// unstructured is shaped like that of Kubernetes.
type unstructured struct{ Object map[string]any }

func (u *unstructured) UnstructuredContent() map[string]any { return u.Object }
func (u *unstructured) MarshalJSON() ([]byte, error)        { return json.Marshal(u.Object) }

func TestAnUnstructuredIsItsMap(t *testing.T) {
	job := decodings(failedJob)["int64"].(map[string]any)
	for _, object := range []any{&unstructured{job}, unstructured{job}, &job, json.RawMessage(failedJob)} {
		if verdict, err := jobcond.Builtin().VerdictOfObject(object); verdict.Reason != "FailedIndexes" {
			t.Errorf("%T: got %v, %v", object, verdict, err)
		}
	}
}

type neverRead struct{}

func (neverRead) MarshalJSON() ([]byte, error) { return nil, errors.New("it was read") }

func TestOnlyWhatTheRuleReadsIsVisited(t *testing.T) {
	job := decodings(failedJob)["int64"].(map[string]any)
	job["spec"] = neverRead{}
	job["status"].(map[string]any)["uncountedTerminatedPods"] = neverRead{}
	for _, object := range []any{job, &unstructured{job}} {
		if verdict, err := jobcond.Builtin().VerdictOfObject(object); verdict.State != jobcond.Failed {
			t.Errorf("%T: got %v, %v", object, verdict, err)
		}
	}
	typed := struct {
		Spec   neverRead      `json:"spec"`
		Status map[string]any `json:"status"`
	}{Status: job["status"].(map[string]any)}
	if verdict, err := jobRule().VerdictOfObject(typed); verdict.State != jobcond.Failed {
		t.Errorf("got %v, %v", verdict, err)
	}
}

func TestWhatIsNoObjectIsRefused(t *testing.T) {
	var nilMap map[string]any
	for _, value := range []any{nil, nilMap, (*sample)(nil), (*unstructured)(nil), failedJob, string(failedJob),
		[]map[string]any{{}}, 7, time.Now(), make(chan int)} {
		for _, judge := range []judge{jobRule(), jobcond.Builtin()} {
			_, err := judge.VerdictOfObject(value)
			wantError(t, err, jobcond.DocumentError)
		}
	}
}

func TestAValueThatIsNoJSONIsAnError(t *testing.T) {
	cycle := map[string]any{}
	cycle["status"] = cycle
	var pointer any
	pointer = &pointer
	for _, status := range []any{math.NaN(), math.Inf(1), cycle, pointer} {
		_, err := must(jobcond.Compile("status")).EvalObject(map[string]any{"status": status})
		var unsupported *json.UnsupportedValueError
		if !errors.As(wantError(t, err, jobcond.DocumentError), &unsupported) {
			t.Errorf("%v does not wrap the error of encoding/json", err)
		}
	}
}

// Job has a built-in kind's name, but is in no package of that kind's.
type Job struct{}

func TestAnObjectOfNoKnownKindHasNoRule(t *testing.T) {
	for want, object := range map[string]any{
		"has no `kind`":                   Job{},
		"has no `apiVersion`":             map[string]any{"kind": "Pod"},
		"batch/job, only for batch/Job":   map[string]any{"apiVersion": "batch/v1", "kind": "job"},
		"there is no rule for ConfigMap":  map[string]string{"apiVersion": "v1", "kind": "ConfigMap"},
		"the object has no `kind`, so no": map[string]any{"apiVersion": "v1", "kind": 7},
	} {
		_, err := jobcond.Builtin().VerdictOfObject(object)
		if !strings.Contains(wantError(t, err, jobcond.NoRuleError).Message, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatHoldsAJobOrNoneIsNotRunning(t *testing.T) {
	for _, c := range lines[struct {
		Success, Error string
		Object         json.RawMessage
	}](t, "../common/not-one-object.jsonl") {
		rule := must(jobcond.NewRule(c.Success, ""))
		_, ofText := rule.Verdict(c.Object)
		_, ofMap := rule.VerdictOfObject(decodings(c.Object)["int64"])
		errs := []error{ofText, ofMap}
		if c.Error != "" {
			_, ofText = jobcond.Builtin().Verdict(c.Object)
			_, ofMap = jobcond.Builtin().VerdictOfObject(decodings(c.Object)["int64"])
			errs = append(errs, ofText, ofMap)
		}
		for _, err := range errs {
			if (err != nil) != (c.Error != "") || err != nil && !strings.Contains(err.Error(), c.Error) {
				t.Errorf("%s on %s: got %v", c.Success, c.Object, err)
			}
		}
	}
	for text, want := range map[string]string{` [{}]`: "an array", `[]`: "an array", `"{}"`: "found a string", "kind: Job": "not YAML"} {
		if _, err := jobRule().Verdict([]byte(text)); !strings.Contains(wantError(t, err, jobcond.DocumentError).Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
