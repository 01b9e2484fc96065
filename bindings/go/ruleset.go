package jobcond

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"jobcond/internal/engine"
)

// A RuleSet picks the rule for an object by its API group and kind, in any version.
// It also has the rules for [RuleSet.Causes]. Start from [Builtin] or [NewRuleSet].
type RuleSet struct {
	settings  settings
	isBuiltin bool
	layers    []request
	loadOnce  func() (*loadedSet, error)
}

type loadedSet struct {
	*compiled
	kinds []GroupKind
	// rules compiles each by itself when it is first needed, to learn what it reads.
	rules map[GroupKind]func() (*Rule, error)
	// structTypes remembers what typeOfStruct said of each reflect.Type.
	structTypes sync.Map
}

var plainBuiltin = sync.OnceValue(func() *RuleSet { return newRuleSet(settings{}, true, nil) })

// Builtin returns the built-in rules, which docs/rules.md lists. They are compiled on first use:
// once for all callers, or with options once for each result.
func Builtin(options ...Option) *RuleSet {
	if len(options) == 0 {
		return plainBuiltin()
	}
	return newRuleSet(settingsOf(options), true, nil)
}

// NewRuleSet returns a set with no rules for verdicts, and the built-in ones for causes.
func NewRuleSet(options ...Option) *RuleSet {
	return newRuleSet(settingsOf(options), false, nil)
}

func newRuleSet(s settings, isBuiltin bool, layers []request) *RuleSet {
	set := &RuleSet{settings: s, isBuiltin: isBuiltin, layers: layers}
	set.loadOnce = sync.OnceValues(set.compile)
	return set
}

func (s *RuleSet) check() error {
	if s == nil || s.loadOnce == nil {
		return errZero("RuleSet", "Builtin or NewRuleSet")
	}
	return nil
}

func (s *RuleSet) load() (*loadedSet, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	return s.loadOnce()
}

func (s *RuleSet) compile() (*loadedSet, error) {
	compiled, said, err := compile(s.settings, "compileRuleSet", request{"builtin": s.isBuiltin, "layers": orEmpty(s.layers)})
	if err != nil {
		return nil, err
	}
	loaded := &loadedSet{compiled: compiled, rules: map[GroupKind]func() (*Rule, error){}}
	for _, rule := range said.Rules {
		kind := GroupKind{rule.Group, rule.Kind}
		loaded.kinds = append(loaded.kinds, kind)
		loaded.rules[kind] = sync.OnceValues(func() (*Rule, error) { return ruleOf(s.settings, rule.Sources) })
	}
	return loaded, nil
}

// WithFile returns the set with the rules and causes of a rule file laid over it.
func (s *RuleSet) WithFile(text []byte) (*RuleSet, error) {
	if err := checkUTF8(RulesError, "the rule file", string(text)); err != nil {
		return nil, err
	}
	return s.with(request{"file": request{"text": string(text)}})
}

// WithRule returns the set with this rule for a kind. The set's limits and clock apply to it.
func (s *RuleSet) WithRule(group, kind string, rule *Rule) (*RuleSet, error) {
	if err := cmp.Or(rule.check(), checkUTF8(RulesError, "the group", group), checkUTF8(RulesError, "the kind", kind)); err != nil {
		return nil, err
	}
	return s.with(request{"rule": request{"group": group, "kind": kind, "sources": rule.sources}})
}

func (s *RuleSet) with(layer request) (*RuleSet, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	set := newRuleSet(s.settings, s.isBuiltin, append(slices.Clone(s.layers), layer))
	if _, err := set.load(); err != nil {
		return nil, err
	}
	return set, nil
}

// Kinds lists those that have a rule, in the order that they were first added.
func (s *RuleSet) Kinds() ([]GroupKind, error) {
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	return slices.Clone(loaded.kinds), nil
}

// Rule returns the rule for a group and kind, or a [NoRuleError]. The core group is "".
func (s *RuleSet) Rule(group, kind string) (*Rule, error) {
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	if rule, ok := loaded.rules[GroupKind{group, kind}]; ok {
		return rule()
	}
	return nil, loaded.noRule(request{"group": group, "kind": kind})
}

// Verdict is [Rule.Verdict], by the rule for the document's apiVersion and kind.
func (s *RuleSet) Verdict(document []byte) (Verdict, error) {
	return s.verdict(document, engine.Checked)
}

// VerdictOfTrusted is [Rule.VerdictOfTrusted], by the rule for the document's apiVersion and kind.
func (s *RuleSet) VerdictOfTrusted(document []byte) (Verdict, error) {
	return s.verdict(document, engine.Trusted)
}

func (s *RuleSet) verdict(document []byte, trust engine.Trust) (Verdict, error) {
	loaded, err := s.load()
	if err != nil {
		return Verdict{}, err
	}
	return loaded.verdict(document, trust)
}

// VerdictOfObject is [Rule.VerdictOfObject], by the rule for the object's apiVersion and kind.
//
// A struct with an empty TypeMeta is known by its Go type: one from k8s.io/api, or one that has the
// name of a kind in the set, in a package whose path names the owner of that kind's group. For any
// other, pick the rule with [RuleSet.Rule].
func (s *RuleSet) VerdictOfObject(object any) (Verdict, error) {
	loaded, err := s.load()
	if err != nil {
		return Verdict{}, err
	}
	t, err := statedType(object)
	if err != nil {
		return Verdict{}, err
	}
	t = loaded.completed(t, object)
	compileRule, ok := loaded.rules[t.groupKind()]
	if !ok || !t.isKnown() {
		// The engine may know it for a List or the like, which says more.
		var mistake *Error
		if _, err := loaded.verdictOfObject(object); errors.As(err, &mistake) && mistake.Kind == DocumentError {
			return Verdict{}, err
		}
		return Verdict{}, loaded.noRule(t.asked())
	}
	rule, err := compileRule()
	if err != nil {
		return Verdict{}, err
	}
	return rule.VerdictOfObject(object)
}

// completed fills a type that the object leaves open from its Go type, if that agrees with what it states.
func (l *loadedSet) completed(stated objectType, object any) objectType {
	structType := structOf(object)
	if stated.isKnown() || structType == nil {
		return stated
	}
	known, ok := l.structTypes.Load(structType)
	if !ok {
		known, _ = l.structTypes.LoadOrStore(structType, typeOfStruct(structType.PkgPath(), structType.Name(), l.kinds))
	}
	if inferred := known.(objectType); inferred.isKnown() && (stated.Kind == "" || stated.Kind == inferred.Kind) {
		return inferred
	}
	return stated
}

// noRule has the engine word the error, which names the kinds that are near.
func (l *loadedSet) noRule(kind request) error {
	var sources []Source
	return public(engine.Ask(l.unit, request{"ruleFor": kind}, nil, 0, &sources))
}
