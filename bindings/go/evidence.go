package jobcond

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"jobcond/internal/engine"
	"jobcond/internal/project"
)

// Evidence keeps objects between calls, as an informer's handlers report them. Pass it to [RuleSet.Diagnose],
// [RuleSet.DiagnoseOne] or [RuleSet.Indexes] of any set, in place of the objects.
//
// It is safe for concurrent use, and its callers take turns. It has an instance of the engine to itself,
// whose memory is freed by [Evidence.Close] or once the Evidence is garbage.
type Evidence struct {
	set   *loadedSet
	store *engine.Store
}

// NewEvidence returns an Evidence with no objects yet. The set gives it its limits, and knows the Go types of its objects.
func (s *RuleSet) NewEvidence() (*Evidence, error) {
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	store, err := engine.NewStore(request{"newEvidence": request{"limits": loaded.limits}})
	if err != nil {
		return nil, public(err)
	}
	return &Evidence{loaded, store}, nil
}

// Add keeps a copy of each object, in place of any earlier version. It takes what [RuleSet.Diagnose] takes.
// After an error, the objects before the one at fault may have been added.
func (e *Evidence) Add(objects ...any) error {
	return e.change("add", objects)
}

// Remove forgets objects, and makes room for others. Those that it doesn't hold are passed over.
func (e *Evidence) Remove(objects ...any) error {
	return e.change("remove", objects)
}

// Close frees its memory at once. Any later use of it is an error.
func (e *Evidence) Close() {
	if e.check() == nil {
		e.store.Close()
	}
}

func (e *Evidence) check() error {
	if e == nil || e.store == nil {
		return errZero("Evidence", "RuleSet.NewEvidence")
	}
	return nil
}

func (e *Evidence) change(request string, objects []any) error {
	if err := e.check(); err != nil {
		return err
	}
	documents, err := e.set.evidenceJSON("objects", objects)
	if err != nil {
		return err
	}
	return e.ask(engine.Question{Request: request, Documents: documents}, new(any))
}

func (e *Evidence) ask(question engine.Question, answer any) error {
	if err := e.check(); err != nil {
		return err
	}
	return public(e.store.Ask(question, answer))
}

func onlyEvidence(arguments []any) (*Evidence, bool) {
	if len(arguments) != 1 {
		return nil, false
	}
	evidence, ok := arguments[0].(*Evidence)
	return evidence, ok
}

// evidenceJSON gives a document for each of a caller's arguments, which an error calls by their name and position.
func (l *loadedSet) evidenceJSON(name string, arguments []any) ([][]byte, error) {
	documents := make([][]byte, len(arguments))
	for i, objects := range arguments {
		var err error
		if documents[i], err = l.objectsJSON(objects); err != nil {
			return nil, withOrigin(err, fmt.Sprintf("%s[%d]", name, i))
		}
	}
	return documents, nil
}

// objectsJSON is typedJSON, of each element if it is given a slice.
func (l *loadedSet) objectsJSON(objects any) ([]byte, error) {
	if objects == nil {
		return []byte("[]"), nil
	}
	slice := reflect.ValueOf(objects)
	if slice.Kind() != reflect.Slice || slice.Type().Elem().Kind() == reflect.Uint8 {
		return l.typedJSON(objects)
	}
	array := []byte{'['}
	for i := range slice.Len() {
		element, err := l.typedJSON(slice.Index(i).Interface())
		if err != nil {
			return nil, err
		}
		if i > 0 {
			array = append(array, ',')
		}
		array = append(array, element...)
	}
	return append(array, ']'), nil
}

// typedJSON writes a whole object, with the apiVersion and kind that its Go type stands for.
func (l *loadedSet) typedJSON(object any) ([]byte, error) {
	if text, ok := object.([]byte); ok {
		return text, nil
	}
	if err := checkCanBeWhole(object); err != nil {
		return nil, err
	}
	stated, err := statedType(object)
	if err != nil {
		return nil, err
	}
	document, err := objectJSON(object, project.Everything)
	if err != nil {
		return nil, err
	}
	defer document.free()
	completed := l.completed(stated, object)
	if completed == stated {
		return slices.Clone(document.json), nil
	}
	head, _ := json.Marshal(completed)
	if string(document.json) == "{}" {
		return head, nil
	}
	return slices.Concat(head[:len(head)-1], []byte{','}, document.json[1:]), nil
}

// checkCanBeWhole refuses by its Go type what might pass for an object once it is JSON.
func checkCanBeWhole(object any) error {
	switch structType := structOf(object); {
	case structType == reflect.TypeFor[Evidence]():
		return &Error{Kind: DocumentError, Message: "an Evidence stands in place of all the objects", Help: "pass its pointer alone, and Add the others to it"}
	case structType != nil && strings.HasPrefix(structType.Name(), "PartialObjectMetadata"):
		return &Error{Kind: DocumentError, Message: fmt.Sprintf("a %T has only `metadata`", object), Help: "pass the whole object"}
	default:
		return nil
	}
}
