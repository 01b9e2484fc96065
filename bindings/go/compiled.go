package jobcond

import (
	"jobcond/internal/engine"
	"jobcond/internal/project"
)

// compiled is what rules, sets and programs have in common.
type compiled struct {
	settings
	unit *engine.Unit
	description
}

// description is what the engine says of what it has compiled.
type description struct {
	UsesClock bool
	Paths     project.Need
	Rules     []struct {
		Group, Kind string
		Sources     []Source
	}
}

// A request is a JSON object for the engine.
type request map[string]any

func compile(s settings, name string, definition request) (*compiled, error) {
	definition["limits"] = s.limits
	c := &compiled{settings: s}
	var err error
	if c.unit, err = engine.Compile(request{name: definition}, &c.description); err != nil {
		return nil, public(err)
	}
	return c, nil
}

// timeIfUsed spares most evaluations the reading of a clock.
func (c *compiled) timeIfUsed() engine.Micros {
	if !c.UsesClock {
		return 0
	}
	return c.now()
}

func (c *compiled) verdict(document []byte, trust engine.Trust) (Verdict, error) {
	reply, err := c.unit.Verdict(document, trust, c.timeIfUsed())
	if err != nil {
		return Verdict{}, public(err)
	}
	return Verdict{State: states[reply.Tag], Reason: reply.Reason, Message: reply.Text}, nil
}
