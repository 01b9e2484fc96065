// Package engine runs jobcond's WebAssembly module. docs/wasm.md describes what the module exports.
//
// Callers never see an instance. They hold a [Unit], which any instance can compile again, so an
// instance may be dropped at any time and nothing needs closing. Only a [Store] has one of its own.
package engine

import (
	"context"
	_ "embed"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

//go:embed jobcond.wasm
var wasm []byte

// machineCode is the module compiled for this processor.
type machineCode struct {
	runtime wazero.Runtime
	module  wazero.CompiledModule
}

// sharedCode compiles on first use, so that importing the package costs nothing.
var sharedCode = sync.OnceValues(compileModule)

func compileModule() (machineCode, error) {
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	code := machineCode{runtime: wazero.NewRuntime(ctx)}
	var err error
	code.module, err = code.runtime.CompileModule(ctx, wasm)
	return code, err
}

func instantiate() (api.Module, error) {
	code, err := sharedCode()
	if err != nil {
		return nil, err
	}
	return code.runtime.InstantiateModule(context.Background(), code.module, wazero.NewModuleConfig().WithName(""))
}
