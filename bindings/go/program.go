package jobcond

import (
	"cmp"
	"encoding/json"

	"jobcond/internal/engine"
)

// A Program is an expression, compiled once to be evaluated on any number of documents.
type Program struct {
	compiled *compiled
}

// Compile compiles an expression.
func Compile(expression string, options ...Option) (*Program, error) {
	if err := checkUTF8(SyntaxError, "the expression", expression); err != nil {
		return nil, err
	}
	s := settingsOf(options)
	compiled, _, err := compile(s, "compileProgram", request{"expression": expression, "dialect": cmp.Or(s.dialect, Jobcond)})
	if err != nil {
		return nil, err
	}
	return &Program{compiled}, nil
}

func (p *Program) check() error {
	if p == nil || p.compiled == nil {
		return errZero("Program", "Compile")
	}
	return nil
}

// UsesClock tells whether it calls now() or age(), so that its value on an unchanged document may change.
func (p *Program) UsesClock() bool {
	return p.check() == nil && p.compiled.usesClock
}

// Eval checks that document is JSON, and evaluates the expression on it.
func (p *Program) Eval(document []byte) (Value, error) {
	return p.eval(document, engine.Checked)
}

// EvalTrusted evaluates the expression on JSON from an API server, as [Rule.VerdictOfTrusted] does.
func (p *Program) EvalTrusted(document []byte) (Value, error) {
	return p.eval(document, engine.Trusted)
}

// EvalObject evaluates the expression on a map, a struct or a slice, visiting only the parts that it reads.
func (p *Program) EvalObject(object any) (Value, error) {
	if err := p.check(); err != nil {
		return Value{}, err
	}
	document, err := valueJSON(object, p.compiled.need)
	if err != nil {
		return Value{}, err
	}
	defer document.free()
	return p.Eval(document.json)
}

func (p *Program) eval(document []byte, trust engine.Trust) (Value, error) {
	if err := p.check(); err != nil {
		return Value{}, err
	}
	reply, err := p.compiled.unit.Eval(document, trust, p.compiled.timeIfUsed())
	return Value{reply.Text}, public(err)
}

// A Value is the result of a [Program]: a JSON value, or nothing.
type Value struct {
	json string
}

// IsMissing tells whether the expression found nothing. A null is not missing.
func (v Value) IsMissing() bool {
	return v.json == ""
}

// String returns the value's JSON as it stands in the document, or "" if it is missing.
func (v Value) String() string {
	return v.json
}

// MarshalJSON gives the value's JSON. A missing value counts as null.
func (v Value) MarshalJSON() ([]byte, error) {
	return []byte(cmp.Or(v.json, "null")), nil
}

// Decode is [json.Unmarshal] of the value into target. A missing value counts as null.
func (v Value) Decode(target any) error {
	if err := json.Unmarshal([]byte(cmp.Or(v.json, "null")), target); err != nil {
		return &Error{Kind: TypeError, Message: err.Error(), cause: err}
	}
	return nil
}
