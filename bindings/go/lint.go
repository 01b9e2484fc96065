package jobcond

import (
	"cmp"
	"fmt"

	"jobcond/internal/engine"
)

// A Target is the program that will run the conditions.
type Target string

// The targets. The zero value is this package.
const (
	// TargetKatib is Katib, which runs Go gjson 1.14.1. It implies the dialect [Gjson].
	TargetKatib Target = "katib"
	// TargetArgo is a resource template of Argo Workflows. It implies the dialect [Argo].
	TargetArgo Target = "argo"
)

// A Severity says how sure the linter is. More may be added.
type Severity string

// The severities.
const (
	// SeverityWarning works in some cases, and is probably not what was meant.
	SeverityWarning Severity = "warning"
	// SeverityError can't work as written.
	SeverityError Severity = "error"
)

// A Linter finds conditions that can never hold, or that hold too early. docs/lint.md lists its rules.
//
// The zero value is for the default dialect and any kind of object. A malformed expression is a finding
// like any other; an error is about a setting, or a manifest that is not YAML.
type Linter struct {
	Dialect Dialect
	Target  Target
	// Kind is that of the objects that are judged, such as "batch/Job", where a manifest doesn't say.
	Kind string
	// Schemas has CustomResourceDefinitions or OpenAPI documents, as YAML or JSON.
	Schemas [][]byte
	// Allow has the names of the rules that are turned off.
	Allow  []string
	Limits Limits
	// Rules has your own kinds, whose stages then count as the built-in ones do. With nil it is [Builtin].
	Rules *RuleSet
}

// A Finding is one mistake, with its place and what to do about it.
type Finding struct {
	// Rule is the name of the linter's rule, such as "unknown-state".
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Message says what is wrong, and Help what to do. The wording may change between releases.
	Message string `json:"message"`
	Help    string `json:"help"`
	// Field is the key that holds the text at fault, such as "successCondition", and Part is what that is to a rule.
	Field string `json:"field,omitempty"`
	Part  Part   `json:"part,omitempty"`
	// Span is the bytes at fault in the text that was given. Line and Column are where it starts.
	// Both count from 1, columns in characters.
	Span   Span `json:"span"`
	Line   int  `json:"line"`
	Column int  `json:"column"`
	// Fix has the edits that mend it, in reading order, unless that would take a guess.
	Fix []Edit `json:"fix,omitempty"`
	// Suggestion has such a guess, at a misspelt field or value. Make it only if the user accepts.
	Suggestion []Edit `json:"suggestion,omitempty"`

	shown shown
}

// An Edit replaces a span of the text that was given.
type Edit struct {
	Span        Span   `json:"span"`
	Replacement string `json:"replacement"`
}

// String gives one line, with the field, the help and the rule.
func (f Finding) String() string { return cmp.Or(f.shown.Display, f.Message) }

// Render gives several lines, which underline the place.
func (f Finding) Render() string { return cmp.Or(f.shown.Rendered, f.Message) }

// Conditions checks a success and a failure condition, each by itself and as a pair. One that is "" is left out.
func (l Linter) Conditions(success, failure string) ([]Finding, error) {
	conditions := request{}
	for _, source := range []Source{{Part: PartSuccess, Text: success}, {Part: PartFailure, Text: failure}} {
		if err := source.checkUTF8(); err != nil {
			return nil, err
		}
		if source.Text != "" {
			conditions[string(source.Part)] = source.Text
		}
	}
	return l.run(request{"conditions": conditions})
}

// Expression checks an expression, which need not be a condition.
func (l Linter) Expression(expression string) ([]Finding, error) {
	if err := checkUTF8(SyntaxError, "the expression", expression); err != nil {
		return nil, err
	}
	return l.run(request{"expression": expression})
}

// Manifest checks the Katib Experiments and Trials, Argo workflows and rule files in YAML or JSON, such
// as the raw object of an admission request. Other objects are passed over.
func (l Linter) Manifest(text []byte) ([]Finding, error) {
	if err := checkUTF8(DocumentError, "the manifest", string(text)); err != nil {
		return nil, err
	}
	return l.run(request{"manifest": string(text)})
}

func (l Linter) run(subject request) ([]Finding, error) {
	schemas := make([]string, len(l.Schemas))
	for i, schema := range l.Schemas {
		schemas[i] = string(schema)
		if err := checkUTF8(DocumentError, fmt.Sprintf("Schemas[%d]", i), schemas[i]); err != nil {
			return nil, err
		}
	}
	lint := request{
		"subject": subject,
		"dialect": cmp.Or(l.Dialect, Jobcond),
		"target":  cmp.Or(l.Target, "jobcond"),
		"schemas": schemas,
		"allow":   orEmpty(l.Allow),
		"limits":  l.Limits,
	}
	if l.Kind != "" {
		lint["kind"] = l.Kind
	}
	question := engine.Question{Request: request{"lint": lint}, Now: new(settings).now()}
	if l.Rules != nil {
		loaded, err := l.Rules.load()
		if err != nil {
			return nil, err
		}
		question.Unit = loaded.unit
	}
	var found []struct {
		Finding
		shown
	}
	if err := engine.Ask(question, &found); err != nil {
		return nil, public(err)
	}
	var findings []Finding
	for _, each := range found {
		each.Finding.shown = each.shown
		findings = append(findings, each.Finding)
	}
	return findings, nil
}
