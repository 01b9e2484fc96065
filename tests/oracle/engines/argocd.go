package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
	"sigs.k8s.io/yaml"
)

func compileLua(source string) (*lua.FunctionProto, error) {
	chunk, err := parse.Parse(strings.NewReader(source), "script")
	if err != nil {
		return nil, err
	}
	return lua.Compile(chunk, "script")
}

// runLua gives a script what Argo CD does: one second, the global obj, and no string or math library.
func runLua(script *lua.FunctionProto, object map[string]any) (lua.LValue, error) {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenPackage(state)
	lua.OpenBase(state)
	lua.OpenTable(state)
	state.SetTop(0)
	limit, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	state.SetContext(limit)

	state.SetGlobal("obj", toLua(state, object))
	state.Push(state.NewFunctionFromProto(script))
	if err := state.PCall(0, 1, nil); err != nil {
		return nil, err
	}
	return state.Get(-1), nil
}

// toLua makes nil of null, which no table can hold.
func toLua(state *lua.LState, value any) lua.LValue {
	switch typed := value.(type) {
	case map[string]any:
		table := state.NewTable()
		for key, member := range typed {
			table.RawSetString(key, toLua(state, member))
		}
		return table
	case []any:
		table := state.NewTable()
		for _, element := range typed {
			table.Append(toLua(state, element))
		}
		return table
	case string:
		return lua.LString(typed)
	case int64:
		return lua.LNumber(typed)
	case float64:
		return lua.LNumber(typed)
	case bool:
		return lua.LBool(typed)
	}
	return lua.LNil
}

func luaCondition(source string) (judge, error) {
	script, err := compileLua(source)
	if err != nil {
		return nil, err
	}
	return onObject(func(object map[string]any) (outcome, error) {
		value, err := runLua(script, object)
		if err != nil {
			return outcome{}, err
		}
		if value.Type() != lua.LTBool {
			return outcome{}, fmt.Errorf("%v is no boolean", value)
		}
		return outcome{Result: value.String()}, nil
	}), nil
}

type configMap struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   map[string]any    `json:"metadata"`
	Data       map[string]string `json:"data"`
}

// argoCDChecks reads argocd-cm, and judges each object by the script for its kind.
func argoCDChecks(file string) (judge, error) {
	var settings configMap
	if err := yaml.UnmarshalStrict([]byte(file), &settings); err != nil {
		return nil, err
	}
	scripts := map[string]*lua.FunctionProto{}
	for key, source := range settings.Data {
		script, err := compileLua(source)
		if err != nil {
			return nil, err
		}
		scripts[key] = script
	}
	return onObject(func(object map[string]any) (outcome, error) {
		kind := kindOf(object)
		script := scripts["resource.customizations.health."+strings.TrimPrefix(kind.Group+"_"+kind.Kind, "_")]
		if script == nil {
			return outcome{}, errNoCheck
		}
		value, err := runLua(script, object)
		if err != nil {
			return outcome{}, err
		}
		return health(value)
	}), nil
}

func health(value lua.LValue) (outcome, error) {
	table, isTable := value.(*lua.LTable)
	if !isTable {
		return outcome{}, fmt.Errorf("%v is no table", value)
	}
	message, isText := table.RawGetString("message").(lua.LString)
	if !isText {
		return outcome{}, fmt.Errorf("the message is no string")
	}
	return outcome{Result: table.RawGetString("status").String(), Message: string(message)}, nil
}
