package project

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A field is a struct's member in JSON, maybe of an embedded struct.
type field struct {
	name      string
	index     []int
	omitEmpty bool
	// alone is a struct of just this field, if its tag has an option that only encoding/json knows.
	alone reflect.Type
}

// layouts has the fields of each struct type, or nil for one that is left to encoding/json.
var layouts sync.Map

func appendStruct(out []byte, object reflect.Value, need *Need) ([]byte, error) {
	fields := fieldsOf(object.Type())
	if fields == nil {
		return appendWhole(out, object)
	}
	out = append(out, '{')
	for i := range fields {
		field := &fields[i]
		need := need.ofMember(field.name)
		if need == nil {
			continue
		}
		// The error is that of an embedded pointer that is nil, whose fields are left out.
		value, err := object.FieldByIndexErr(field.index)
		if err != nil || field.omitEmpty && isEmpty(value) {
			continue
		}
		if out, err = appendField(out, field, value, need); err != nil {
			return nil, err
		}
	}
	return closed(out, '}'), nil
}

// LacksAll tells whether no value of a struct type, which may be nil, has any of the members that are needed.
func LacksAll(structType reflect.Type, need *Need) bool {
	if structType == nil || need.whole || len(need.keys) == 0 || hasOwnJSON(reflect.PointerTo(structType)) {
		return false
	}
	fields := fieldsOf(structType)
	return fields != nil && !slices.ContainsFunc(fields, func(f field) bool { return need.ofMember(f.name) != nil })
}

// appendField ends in a comma, unless the field is left out.
func appendField(out []byte, field *field, value reflect.Value, need *Need) ([]byte, error) {
	if need.onlyPresence {
		return append(appendString(out, field.name), ":null,"...), nil
	}
	if field.alone == nil {
		out = append(appendString(out, field.name), ':')
		out, err := appendTyped(out, value, need)
		return append(out, ','), err
	}
	alone := reflect.New(field.alone).Elem()
	alone.Field(0).Set(value)
	if value.CanAddr() {
		alone = alone.Addr()
	}
	text, err := json.Marshal(alone.Interface())
	if err != nil || string(text) == "{}" {
		return out, err
	}
	return append(append(out, text[1:len(text)-1]...), ','), nil
}

func isEmpty(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return value.Len() == 0
	case reflect.Struct:
		return false
	default:
		return value.IsZero()
	}
}

func fieldsOf(structType reflect.Type) []field {
	if known, ok := layouts.Load(structType); ok {
		return known.([]field)
	}
	fields, ok := addFields([]field{}, structType, nil)
	if !ok {
		fields = nil
	}
	layouts.Store(structType, fields)
	return fields
}

// mostEmbedding ends the search in a struct that embeds a pointer to itself.
const mostEmbedding = 8

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w$./-]*$`) })

// addFields gives false where encoding/json's finer rules apply, as when two fields have one name.
func addFields(fields []field, structType reflect.Type, index []int) ([]field, bool) {
	for i := range structType.NumField() {
		declared := structType.Field(i)
		tag := declared.Tag.Get("json")
		if tag == "-" || !declared.IsExported() && !declared.Anonymous {
			continue
		}
		name, options, _ := strings.Cut(tag, ",")
		if len(index) == mostEmbedding || !plainName().MatchString(name) {
			return nil, false
		}
		index := append(slices.Clone(index), i)

		if embedded := embeddedStruct(declared); embedded != nil && name == "" {
			var ok bool
			if fields, ok = addFields(fields, embedded, index); !ok {
				return nil, false
			}
			continue
		}
		if name == "" {
			name = declared.Name
		}
		if !declared.IsExported() || slices.ContainsFunc(fields, func(f field) bool { return f.name == name }) {
			return nil, false
		}
		added := field{name: name, index: index, omitEmpty: options == "omitempty"}
		if options != "" && !added.omitEmpty {
			added.alone = reflect.StructOf([]reflect.StructField{{Name: declared.Name, Type: declared.Type, Tag: declared.Tag}})
		}
		fields = append(fields, added)
	}
	return fields, true
}

func embeddedStruct(declared reflect.StructField) reflect.Type {
	embedded := declared.Type
	if embedded.Kind() == reflect.Pointer {
		embedded = embedded.Elem()
	}
	if !declared.Anonymous || embedded.Kind() != reflect.Struct {
		return nil
	}
	return embedded
}
