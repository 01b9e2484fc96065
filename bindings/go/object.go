package jobcond

import (
	"fmt"
	"reflect"
	"sync"

	"jobcond/internal/project"
)

// A scratch holds the JSON of a Go value for the length of one call.
type scratch struct{ json []byte }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) free() {
	// One huge object must not keep its room for good.
	if cap(s.json) <= 64<<10 {
		scratches.Put(s)
	}
}

// valueJSON writes what is needed of a value. The caller frees the result.
func valueJSON(value any, need *project.Need) (*scratch, error) {
	switch value.(type) {
	case []byte, string:
		// Either would be written as one JSON string, in which no condition ever holds.
		return nil, &Error{
			Kind:    DocumentError,
			Message: fmt.Sprintf("expected a map or a struct, found a %T", value),
			Help:    "give JSON text to Verdict or Eval",
		}
	}
	s := scratches.Get().(*scratch)
	var err error
	if s.json, err = project.Append(s.json[:0], addressable(value), need); err != nil {
		return nil, &Error{Kind: DocumentError, Message: "the object can't be written as JSON: " + err.Error(), cause: err}
	}
	return s, nil
}

// objectJSON is valueJSON for a value that must be a JSON object.
func objectJSON(object any, need *project.Need) (*scratch, error) {
	s, err := valueJSON(object, need)
	if err != nil {
		return nil, err
	}
	switch s.json[0] {
	case '{':
		return s, nil
	case 'n':
		return nil, &Error{Kind: DocumentError, Message: "the object is nil"}
	default:
		return nil, &Error{Kind: DocumentError, Message: fmt.Sprintf("expected one object, found a %T", object)}
	}
}

// addressable gives a struct the methods of its pointer. Without them an Unstructured, as a range
// over a List's items gives it, would be written as {"Object": ...}.
func addressable(value any) any {
	reflected := reflect.ValueOf(value)
	if reflected.Kind() != reflect.Struct {
		return value
	}
	pointer := reflect.New(reflected.Type())
	pointer.Elem().Set(reflected)
	return pointer.Interface()
}
