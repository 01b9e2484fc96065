package project

import (
	"encoding"
	"encoding/json"
	"reflect"
)

// Unstructured is what Kubernetes' untyped objects implement. Their JSON is that of the map.
type Unstructured interface {
	UnstructuredContent() map[string]any
}

var (
	jsonMarshaler = reflect.TypeFor[json.Marshaler]()
	textMarshaler = reflect.TypeFor[encoding.TextMarshaler]()
)

// mostPointers is how many in a row are followed. encoding/json then tells whether they form a cycle.
const mostPointers = 8

// appendTyped walks into the values that encoding/json writes by their shape, and leaves the others to it.
func appendTyped(out []byte, value reflect.Value, need *Need) ([]byte, error) {
	for range mostPointers {
		if !isIndirect(value) || value.IsNil() {
			break
		}
		switch inner := value.Interface().(type) {
		case Unstructured:
			if !IsNilPointer(inner) {
				return Append(out, inner.UnstructuredContent(), need)
			}
		case map[string]any, []any:
			return Append(out, inner, need)
		}
		if marshalsItself(value.Type()) {
			break
		}
		value = value.Elem()
	}
	if value.CanAddr() && marshalsItself(reflect.PointerTo(value.Type())) || marshalsItself(value.Type()) {
		return appendWhole(out, value)
	}

	switch kind := value.Kind(); {
	case kind == reflect.String && value.Type() != reflect.TypeFor[json.Number]():
		return appendString(out, value.String()), nil
	case need.whole:
		return appendWhole(out, value)
	case kind == reflect.Struct:
		return appendStruct(out, value, need)
	case kind == reflect.Map && !value.IsNil() && value.Type().Key().Kind() == reflect.String:
		return appendTypedMap(out, value, need)
	// A slice of bytes is written as a string.
	case kind == reflect.Slice && !value.IsNil() && value.Type().Elem().Kind() != reflect.Uint8:
		return appendTypedElements(out, value, need)
	default:
		return appendWhole(out, value)
	}
}

func isIndirect(value reflect.Value) bool {
	return value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface
}

// IsNilPointer tells whether value is a pointer, of any type, that is nil.
func IsNilPointer(value any) bool {
	reflected := reflect.ValueOf(value)
	return reflected.Kind() == reflect.Pointer && reflected.IsNil()
}

func marshalsItself(t reflect.Type) bool {
	return t.NumMethod() > 0 && (t.Implements(jsonMarshaler) || t.Implements(textMarshaler))
}

func hasOwnJSON(t reflect.Type) bool {
	return marshalsItself(t) || t.Implements(reflect.TypeFor[Unstructured]())
}

func appendWhole(out []byte, value reflect.Value) ([]byte, error) {
	// encoding/json calls a method of the pointer only where it could take the address.
	if value.CanAddr() {
		value = value.Addr()
	}
	return appendMarshalled(out, value.Interface())
}

func appendTypedMap(out []byte, object reflect.Value, need *Need) ([]byte, error) {
	var members []member
	for entries := object.MapRange(); entries.Next(); {
		name := entries.Key().String()
		if need := need.ofMember(name); need != nil {
			members = append(members, member{name, entries.Value().Interface(), need})
		}
	}
	return appendMembers(out, members)
}

func appendTypedElements(out []byte, elements reflect.Value, need *Need) ([]byte, error) {
	if need.element == nil {
		return appendNulls(out, elements.Len()), nil
	}
	out = append(out, '[')
	for i := range elements.Len() {
		var err error
		if out, err = appendTyped(out, elements.Index(i), need.element); err != nil {
			return nil, err
		}
		out = append(out, ',')
	}
	return closed(out, ']'), nil
}
