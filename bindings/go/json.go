package jobcond

import (
	"encoding/json"
	"reflect"
	"strings"
)

// withNulls writes a struct as the command does: a field that its tag would leave out is null.
func withNulls(result any) ([]byte, error) {
	value := reflect.ValueOf(result)
	out := []byte{'{'}
	for _, field := range reflect.VisibleFields(value.Type()) {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		var member any
		if held := value.FieldByIndex(field.Index); option == "" || !held.IsZero() {
			member = held.Interface()
		}
		text, err := json.Marshal(member)
		if err != nil {
			return nil, err
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(out, `"`+name+`":`...), text...)
	}
	return append(out, '}'), nil
}
