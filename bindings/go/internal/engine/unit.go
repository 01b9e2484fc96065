package engine

import (
	"encoding/json"
	"sync/atomic"

	"github.com/tetratelabs/wazero/api"
)

// Micros is a time, in microseconds since 1970.
type Micros uint64

// Trust says whether a document's JSON is checked first.
type Trust uint64

// The two kinds of trust, as the module numbers them.
const (
	Checked Trust = iota
	Trusted
)

// A Unit is a rule, a set of rules or a program, which each instance compiles when it first meets it.
type Unit struct {
	id      uint64
	request json.RawMessage
}

var lastID atomic.Uint64

// Compile checks a definition by compiling it, and reads what the module says of it into description.
func Compile(request, description any) (*Unit, error) {
	text, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	unit := &Unit{id: lastID.Add(1), request: text}
	reply, err := withInstance(func(in *instance) (Reply, error) { return in.compile(unit) })
	if err != nil {
		return nil, err
	}
	return unit, json.Unmarshal([]byte(reply.Text), description)
}

// Verdict gives that of a rule or a set.
func (u *Unit) Verdict(document []byte, trust Trust, now Micros) (Reply, error) {
	return u.run(func(in *instance) api.Function { return in.verdict }, document, trust, now)
}

// Eval gives a program's value.
func (u *Unit) Eval(document []byte, trust Trust, now Micros) (Reply, error) {
	return u.run(func(in *instance) api.Function { return in.eval }, document, trust, now)
}

func (u *Unit) run(function func(*instance) api.Function, document []byte, trust Trust, now Micros) (Reply, error) {
	return withInstance(func(in *instance) (Reply, error) {
		handle, err := in.handle(u)
		if err != nil {
			return Reply{}, err
		}
		if err := in.write(document); err != nil {
			return Reply{}, err
		}
		return in.ask(function(in), handle, uint64(len(document)), uint64(trust), uint64(now))
	})
}
