package jobcond_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"jobcond"
)

// callEachMethod passes zero arguments, and gives the error of each method that can return one.
func callEachMethod(receiver any) map[string]error {
	errs := map[string]error{}
	value := reflect.ValueOf(receiver)
	for i := range value.NumMethod() {
		method := value.Method(i).Type()
		var arguments []reflect.Value
		for j := range method.NumIn() {
			if !method.IsVariadic() || j < method.NumIn()-1 {
				arguments = append(arguments, reflect.Zero(method.In(j)))
			}
		}
		results := value.Method(i).Call(arguments)
		if last := len(results) - 1; last >= 0 && method.Out(last) == reflect.TypeFor[error]() {
			err, _ := results[last].Interface().(error)
			errs[fmt.Sprintf("%T.%s", receiver, value.Type().Method(i).Name)] = err
		}
	}
	return errs
}

func TestWhatNoConstructorMadeGivesErrors(t *testing.T) {
	for _, zero := range []any{
		&jobcond.Rule{}, (*jobcond.Rule)(nil),
		&jobcond.RuleSet{}, (*jobcond.RuleSet)(nil),
		&jobcond.Program{}, (*jobcond.Program)(nil),
		&jobcond.Evidence{}, (*jobcond.Evidence)(nil),
	} {
		for name, err := range callEachMethod(zero) {
			if err == nil || !strings.Contains(wantError(t, err, jobcond.ValueError).Message, "nil or zero") {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
	for _, zero := range []*jobcond.Rule{{}, nil} {
		_, err := jobcond.Builtin().WithRule("batch", "Job", zero)
		wantError(t, err, jobcond.ValueError)
	}
	_, err := jobcond.Builtin().Diagnose((*jobcond.Evidence)(nil))
	wantError(t, err, jobcond.ValueError)
	_, err = jobcond.Linter{Rules: &jobcond.RuleSet{}}.Expression("a")
	wantError(t, err, jobcond.ValueError)
}

func TestOtherZeroValuesAreUsable(t *testing.T) {
	for _, zero := range []any{
		&jobcond.Error{}, (*jobcond.Error)(nil), jobcond.Linter{}, jobcond.Finding{}, jobcond.Value{}, jobcond.Verdict{},
		jobcond.Diagnosis{}, jobcond.Cause{}, jobcond.IndexReport{}, jobcond.IndexSet(""),
	} {
		callEachMethod(zero)
		must(json.Marshal(zero))
	}
	must(jobcond.NewRule("a", "b", nil))
}
