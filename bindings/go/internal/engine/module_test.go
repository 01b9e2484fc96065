package engine

import (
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

func TestAHostsMistakesAreErrorsAndNotTraps(t *testing.T) {
	in, err := newInstance()
	if err != nil {
		t.Fatal(err)
	}
	defer in.close()
	for want, ask := range map[string]func() (Reply, error){
		"handle 7 is not": func() (Reply, error) { return in.ask(in.verdict, 7, 0, 0, 0) },
		"past the end":    func() (Reply, error) { return in.ask(in.eval, 0, 1<<31, 0, 0) },
		"unknown variant": func() (Reply, error) { return in.send(envelope{Request: "dance"}, nil, 0) },
		"needs a document": func() (Reply, error) {
			return in.send(envelope{Request: "kueueCondition", Handle: new(uint64)}, nil, 0)
		},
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
