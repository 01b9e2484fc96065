package project

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Append adds the JSON of what is needed of value to out.
//
// The types that encoding/json and Kubernetes decode to take no reflection. The walk is as deep
// as the need, which is bounded; whatever is needed whole goes to encoding/json.
func Append(out []byte, value any, need *Need) ([]byte, error) {
	if need.onlyPresence {
		value = nil
	}
	switch value := value.(type) {
	case nil:
		return append(out, "null"...), nil
	case string:
		return appendString(out, value), nil
	case bool:
		return strconv.AppendBool(out, value), nil
	case int64:
		return strconv.AppendInt(out, value, 10), nil
	case float64:
		// Zero may have a sign.
		if value != 0 && value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return strconv.AppendInt(out, int64(value), 10), nil
		}
	case map[string]any:
		if value != nil && !need.whole {
			return appendMap(out, value, need)
		}
	case []any:
		if value != nil && !need.whole {
			return appendElements(out, value, need)
		}
	default:
		return appendTyped(out, reflect.ValueOf(value), need)
	}
	return appendMarshalled(out, value)
}

type member struct {
	name  string
	value any
	need  *Need
}

func appendMap(out []byte, object map[string]any, need *Need) ([]byte, error) {
	members := make([]member, 0, 8)
	if need.member != nil || len(need.keys) > 0 {
		for name, value := range object {
			if need := need.ofMember(name); need != nil {
				members = append(members, member{name, value, need})
			}
		}
	}
	return appendMembers(out, members)
}

func appendMembers(out []byte, members []member) ([]byte, error) {
	// In encoding/json's order, as it decides which match is the first.
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	out = append(out, '{')
	for _, member := range members {
		var err error
		out = append(appendString(out, member.name), ':')
		if out, err = Append(out, member.value, member.need); err != nil {
			return nil, err
		}
		out = append(out, ',')
	}
	return closed(out, '}'), nil
}

func appendElements(out []byte, elements []any, need *Need) ([]byte, error) {
	if need.element == nil {
		return appendNulls(out, len(elements)), nil
	}
	out = append(out, '[')
	for _, element := range elements {
		var err error
		if out, err = Append(out, element, need.element); err != nil {
			return nil, err
		}
		out = append(out, ',')
	}
	return closed(out, ']'), nil
}

// appendNulls writes an array of which only the length is read.
func appendNulls(out []byte, length int) []byte {
	out = append(out, '[')
	for range length {
		out = append(out, "null,"...)
	}
	return closed(out, ']')
}

// closed puts the closer in place of the last comma.
func closed(out []byte, closer byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, closer)
}

func appendString(out []byte, text string) []byte {
	for i := range len(text) {
		if !isPlain[text[i]] {
			// Any string can be marshalled.
			out, _ = appendMarshalled(out, text)
			return out
		}
	}
	out = append(out, '"')
	out = append(out, text...)
	return append(out, '"')
}

// isPlain marks the bytes that encoding/json copies into a string as they are.
var isPlain = func() (plain [256]bool) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = !strings.ContainsRune(`"\<>&`, c)
	}
	return plain
}()

func appendMarshalled(out []byte, value any) ([]byte, error) {
	text, err := json.Marshal(value)
	return append(out, text...), err
}
