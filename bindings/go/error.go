package jobcond

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"jobcond/internal/engine"
)

// An ErrorKind says what went wrong, for callers that branch on it. More may be added.
type ErrorKind string

// The kinds of error.
const (
	// SyntaxError is a malformed expression.
	SyntaxError ErrorKind = "Syntax"
	// CompileError is an unknown function, a wrong number of arguments, or a literal that can never be valid.
	CompileError ErrorKind = "Compile"
	// TypeError is a value of the wrong type for its use.
	TypeError ErrorKind = "Type"
	// ValueError is a value or a setting that can't be used, such as a bad timestamp or an unknown dialect.
	ValueError ErrorKind = "Value"
	// LimitError says that one of the [Limits] was passed.
	LimitError ErrorKind = "Limit"
	// DocumentError is malformed JSON, or a Go value that is no object.
	DocumentError ErrorKind = "Document"
	// RulesError is a malformed rule or rule file.
	RulesError ErrorKind = "Rules"
	// NoRuleError says that a set has no rule for an object's group and kind, or that they are unknown.
	NoRuleError ErrorKind = "NoRule"
	// EngineError says that the engine ran out of stack or memory, or has a bug. The next call gets a new one.
	EngineError ErrorKind = "Engine"
)

// A Span is a range of bytes in an expression, a document or a file.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// An Error is a failure to compile an expression, to read a document or to evaluate one on the other.
type Error struct {
	Kind ErrorKind `json:"kind"`
	// Message says what is wrong, without the place. The wording may change between releases.
	Message string `json:"message"`
	// Help says what to do about it, where that is known.
	Help string `json:"help,omitempty"`
	// Origin names the text at fault, such as "failure".
	Origin string `json:"origin,omitempty"`
	// Part is that of a rule which it is in, if any. IndexInPart counts the conditions added to that part.
	Part        Part `json:"part,omitempty"`
	IndexInPart int  `json:"indexInPart,omitempty"`
	// Span is the bytes at fault. Line and Column are where it starts, and are 0 if there is no place.
	// Both count from 1, columns in characters.
	Span   Span `json:"span,omitzero"`
	Line   int  `json:"line,omitempty"`
	Column int  `json:"column,omitempty"`
	// Further has the other errors that were found with this one.
	Further []*Error `json:"further,omitempty"`

	shown shown
	cause error
}

// shown is how the engine words an error or a finding. Control characters are escaped in it.
type shown struct {
	Display  string
	Rendered string
}

// Error gives one line, with the place and the help.
func (e *Error) Error() string {
	if e == nil {
		return "<nil>"
	}
	if e.shown.Display != "" {
		return e.shown.Display
	}
	if e.Help != "" {
		return e.Message + "; " + e.Help
	}
	return e.Message
}

// Render gives several lines, which underline the place.
func (e *Error) Render() string {
	if e == nil || e.shown.Rendered == "" {
		return "error: " + e.Error()
	}
	return e.shown.Rendered
}

// Unwrap gives encoding/json's error, if a Go value could not be written or filled.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.cause
}

// errZero is for a value that is nil, or that its constructor didn't make.
func errZero(typeName, constructor string) error {
	return &Error{Kind: ValueError, Message: "this " + typeName + " is nil or zero", Help: "make it with " + constructor}
}

// public turns an error of the engine's into an *Error.
func public(err error) error {
	var refusal engine.Refusal
	switch {
	case err == nil:
		return nil
	case errors.As(err, &refusal):
		var all []engineError
		if err := json.Unmarshal([]byte(refusal), &all); err != nil {
			return public(err)
		}
		return firstOf(all)
	case errors.Is(err, engine.ErrTooLarge):
		return &Error{Kind: LimitError, Message: err.Error()}
	case errors.Is(err, engine.ErrClosed):
		return &Error{Kind: ValueError, Message: err.Error()}
	default:
		return &Error{Kind: EngineError, Message: err.Error()}
	}
}

type engineError struct {
	Error
	shown
}

// firstOf gives the first of some errors, with the others as its Further.
func firstOf(all []engineError) error {
	if len(all) == 0 {
		return nil
	}
	found := make([]*Error, len(all))
	for i := range all {
		found[i] = &all[i].Error
		found[i].shown, found[i].Further = all[i].shown, nil
	}
	if len(found) > 1 {
		found[0].Further = found[1:]
	}
	return found[0]
}

// checkUTF8 refuses text that encoding/json would quietly change on its way to the engine.
func checkUTF8(kind ErrorKind, what, text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	start := 0
	for {
		character, size := utf8.DecodeRuneInString(text[start:])
		if character == utf8.RuneError && size == 1 {
			break
		}
		start += size
	}
	before := text[:start]
	err := &Error{
		Kind:    kind,
		Message: what + " is not UTF-8",
		Span:    Span{start, start + 1},
		Line:    strings.Count(before, "\n") + 1,
		Column:  utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1,
	}
	err.shown.Display = fmt.Sprintf("%s (line %d, column %d)", err.Message, err.Line, err.Column)
	return err
}

// withOrigin names the argument that an error of this package's own making is about.
func withOrigin(err error, origin string) error {
	var own *Error
	if errors.As(err, &own) {
		own.shown.Display = origin + ": " + own.Error()
		own.Origin = origin
	}
	return err
}
