package jobcond

import (
	"jobcond/internal/engine"
	"jobcond/internal/project"
)

// compiled is what rules, sets and programs have in common.
type compiled struct {
	settings
	unit      *engine.Unit
	usesClock bool
	// need is what the engine must be given of an object, and ownNeed the part that the expressions read.
	need, ownNeed *project.Need
	// needsSpecOrStatus marks a rule that is of no use on metadata alone.
	needsSpecOrStatus bool
}

// description is what the engine says of what it has compiled.
type description struct {
	UsesClock, NeedsSpecOrStatus bool
	// Paths are those that it reads itself, and GuardPaths those that tell whether it was given a job at all.
	Paths, GuardPaths []project.Path
	Kinds             []GroupKind
}

// A request is a JSON object for the engine.
type request map[string]any

func compile(s settings, name string, definition request) (*compiled, *description, error) {
	definition["limits"] = s.limits
	said := new(description)
	unit, err := engine.Compile(request{name: definition}, said)
	if err != nil {
		return nil, nil, public(err)
	}
	return &compiled{
		settings:  s,
		unit:      unit,
		usesClock: said.UsesClock,
		need:      project.NeedOf(said.Paths, said.GuardPaths),
		ownNeed:   project.NeedOf(said.Paths, nil),

		needsSpecOrStatus: said.NeedsSpecOrStatus,
	}, said, nil
}

// timeIfUsed spares most evaluations the reading of a clock.
func (c *compiled) timeIfUsed() engine.Micros {
	if !c.usesClock {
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

func (c *compiled) verdictOfObject(object any) (Verdict, error) {
	document, err := objectJSON(object, c.need)
	if err != nil {
		return Verdict{}, err
	}
	defer document.free()
	return c.verdict(document.json, engine.Checked)
}
