package engine

// The parts of the module that only other hosts use.

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestTheModuleImportsNothing(t *testing.T) {
	code, err := sharedCode()
	if err != nil {
		t.Fatal(err)
	}
	if imports := len(code.module.ImportedFunctions()) + len(code.module.ImportedMemories()); imports != 0 {
		t.Errorf("it has %d imports", imports)
	}
}

func TestTheRequestsOfAnEditor(t *testing.T) {
	compiled := func(request string) *Unit {
		unit, err := Compile(json.RawMessage(request), new(any))
		if err != nil {
			t.Fatal(err)
		}
		return unit
	}
	pod := [][]byte{[]byte(`{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed"}}`)}
	for _, c := range []struct {
		unit          *Unit
		request, want string
	}{
		{nil, `{"format": {"expression": "a.b='c'"}}`, `"a.b == \"c\""`},
		{nil, `{"complete": {"expression": "status.p", "cursor": 8}}`, `"phase"`},
		{nil, `{"translate": {"expression": "a == 'x' || b == 'y'", "to": "argo", "part": "failure"}}`, `"a == x, b == y"`},
		{compiled(`{"compileProgram": {"expression": "status.phas"}}`), `"explain"`, "has no key `phas`"},
		{compiled(`{"compileRule": {"sources": [{"part": "success", "text": "now() < 2"}]}}`), `"explain"`, `"holds":true`},
		{compiled(`{"compileRuleSet": {"builtin": true}}`), `"explain"`, `"holds":true`},
	} {
		var answer json.RawMessage
		if err := Ask(Question{json.RawMessage(c.request), c.unit, pod, 1_000_000}, &answer); err != nil || !strings.Contains(string(answer), c.want) {
			t.Errorf("%s: got %s, %v", c.request, answer, err)
		}
	}
}

func TestAHostsMistakesAreErrorsAndNotTraps(t *testing.T) {
	in, err := newInstance()
	if err != nil {
		t.Fatal(err)
	}
	defer in.close()
	for want, ask := range map[string]func() (Reply, error){
		"handle 7 is not":  func() (Reply, error) { return in.ask(in.verdict, 7, 0, 0, 0) },
		"past the end":     func() (Reply, error) { return in.ask(in.eval, 0, 1<<31, 0, 0) },
		"unknown variant":  func() (Reply, error) { return in.send(envelope{Request: "dance"}, nil, 0) },
		"needs a document": func() (Reply, error) { return in.send(envelope{Request: "explain", Handle: new(uint64)}, nil, 0) },
	} {
		var refusal Refusal
		if _, err := ask(); !errors.As(err, &refusal) || !strings.Contains(string(refusal), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnInstanceKeepsOnlySoManyUnits(t *testing.T) {
	in, err := newInstance()
	if err != nil {
		t.Fatal(err)
	}
	defer in.close()
	for id := range uint64(2 * mostUnits) {
		handle, err := in.handle(&Unit{id: id, request: []byte(`{"compileProgram": {"expression": "a"}}`)})
		if err != nil || handle >= mostUnits {
			t.Fatalf("got the handle %d, %v", handle, err)
		}
	}
}
