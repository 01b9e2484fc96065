package jobcond

import (
	"time"

	"jobcond/internal/engine"
)

// A Dialect is a language that conditions are written in. The zero value is [Jobcond].
type Dialect string

// The dialects.
const (
	// Jobcond is gjson's paths with logic, comparisons and functions.
	Jobcond Dialect = "jobcond"
	// Gjson is gjson alone, as Katib runs it: only an object or a non-empty array holds.
	Gjson Dialect = "gjson"
	// Argo is the label selectors of an Argo Workflows resource template.
	Argo Dialect = "argo"
)

// Limits bound what an expression or a document may cost. Passing one is a [LimitError].
// A field that is 0 has its default, which docs/limits.md gives.
type Limits struct {
	// ExpressionBytes is the length of an expression.
	ExpressionBytes uint32 `json:"expression_bytes,omitempty"`
	// ExpressionDepth is how deep an expression nests.
	ExpressionDepth uint32 `json:"expression_depth,omitempty"`
	// DocumentBytes is the length of a checked document. It can't be raised.
	DocumentBytes uint32 `json:"document_bytes,omitempty"`
	// DocumentDepth is how deep a checked document nests.
	DocumentDepth uint32 `json:"document_depth,omitempty"`
	// WorkPerByte is the work that one evaluation may do, per byte of the document.
	WorkPerByte uint32 `json:"work_per_byte,omitempty"`
	// BuiltPerByte is the bytes that one evaluation may build, per byte of the document.
	BuiltPerByte uint32 `json:"built_per_byte,omitempty"`
	// YAMLAliasNodes is the nodes that aliases may expand to in one YAML document.
	YAMLAliasNodes uint32 `json:"yaml_alias_nodes,omitempty"`
}

// An Option is a setting of a rule, a set or a program. One that is nil sets nothing.
type Option func(*settings)

// WithDialect sets the language of the expressions. Those of built-in rules and rule files keep their own.
func WithDialect(dialect Dialect) Option {
	return func(s *settings) { s.dialect = dialect }
}

// WithLimits sets the bounds on expressions and documents.
func WithLimits(limits Limits) Option {
	return func(s *settings) { s.limits = limits }
}

// WithClock sets the clock for now() and age(), in place of [time.Now]. A time before 1970 counts as its start.
func WithClock(clock func() time.Time) Option {
	return func(s *settings) { s.clock = clock }
}

type settings struct {
	dialect Dialect
	limits  Limits
	clock   func() time.Time
}

func settingsOf(options []Option) settings {
	var s settings
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	return s
}

func (s *settings) now() engine.Micros {
	clock := s.clock
	if clock == nil {
		clock = time.Now
	}
	return engine.Micros(max(clock().UnixMicro(), 0))
}
