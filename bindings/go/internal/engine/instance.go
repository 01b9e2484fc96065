package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tetratelabs/wazero/api"
)

const (
	// mostUnits is how many an instance keeps compiled. Past it, a random one makes room.
	mostUnits = 1024
	// A module's memory never shrinks. An instance is dropped once documents have grown it by
	// mostDocumentMemory, or anything has grown it to mostMemory.
	mostDocumentMemory = 16 << 20
	mostMemory         = 128 << 20

	smallestInput = 16 << 10
)

// ErrTooLarge says that the module has no room for the input of one call.
var ErrTooLarge = errors.New("the input of one call is larger than 1 GiB")

// An instance is one running copy of the module, with its own memory.
type instance struct {
	module                              api.Module
	memory                              api.Memory
	input, call, verdict, eval, release api.Function
	// stack passes arguments and results.
	stack [4]uint64

	inputAddress uint32
	inputLength  int

	// handles has those of the compiled units, by their ids.
	handles map[uint64]uint64
	// unitMemory is the memory at the start, and what compiling has added to it.
	unitMemory uint64
	hasTrapped bool
}

func newInstance() (*instance, error) {
	module, err := instantiate()
	if err != nil {
		return nil, fmt.Errorf("the engine did not start: %w", err)
	}
	in := &instance{
		module:  module,
		memory:  module.Memory(),
		input:   module.ExportedFunction("input"),
		call:    module.ExportedFunction("call"),
		verdict: module.ExportedFunction("verdict"),
		eval:    module.ExportedFunction("eval"),
		release: module.ExportedFunction("release"),
		handles: map[uint64]uint64{},
	}
	in.unitMemory = in.memorySize()
	return in, nil
}

func (in *instance) memorySize() uint64 {
	// Size overflows at 4 GiB.
	if size := in.memory.Size(); size > 0 {
		return uint64(size)
	}
	return 1 << 32
}

func (in *instance) isSpent() bool {
	return in.hasTrapped || in.memorySize() > min(in.unitMemory+mostDocumentMemory, mostMemory)
}

func (in *instance) close() {
	// With no imports there is nothing that could fail to close.
	_ = in.module.Close(context.Background())
}

func (in *instance) invoke(function api.Function, arguments ...uint64) (uint64, error) {
	copy(in.stack[:], arguments)
	if err := function.CallWithStack(context.Background(), in.stack[:]); err != nil {
		in.hasTrapped = true
		// The rest is a trace of functions that have no names.
		trap, _, _ := strings.Cut(err.Error(), "\n")
		return 0, fmt.Errorf("the engine stopped (%s)", trap)
	}
	return in.stack[0], nil
}

// write puts the pieces into the input buffer, one after the other.
func (in *instance) write(pieces ...[]byte) error {
	length := 0
	for _, piece := range pieces {
		length += len(piece)
	}
	if length > in.inputLength {
		if err := in.growInput(length); err != nil {
			return err
		}
	}
	address := in.inputAddress
	for _, piece := range pieces {
		in.memory.Write(address, piece)
		address += uint32(len(piece))
	}
	return nil
}

func (in *instance) growInput(length int) error {
	if length > math.MaxInt32 {
		return ErrTooLarge
	}
	// Room to spare, so that documents that grow little by little don't scatter the memory.
	length += min(length/4, 256<<10) + smallestInput
	address, err := in.invoke(in.input, uint64(length))
	if err != nil {
		return err
	}
	if uint32(address) == 0 {
		return ErrTooLarge
	}
	in.inputAddress, in.inputLength = uint32(address), length
	return nil
}

// ask calls a function that replies, and copies the reply out.
func (in *instance) ask(function api.Function, arguments ...uint64) (Reply, error) {
	place, err := in.invoke(function, arguments...)
	if err != nil {
		return Reply{}, err
	}
	bytes, _ := in.memory.Read(uint32(place>>32), uint32(place))
	return readReply(bytes)
}

// handle compiles the unit, unless this instance has it.
func (in *instance) handle(unit *Unit) (uint64, error) {
	if handle, ok := in.handles[unit.id]; ok {
		return handle, nil
	}
	_, err := in.compile(unit)
	return in.handles[unit.id], err
}

func (in *instance) compile(unit *Unit) (Reply, error) {
	if err := in.makeRoom(); err != nil {
		return Reply{}, err
	}
	before := in.memorySize()
	reply, err := in.send(envelope{Request: unit.request}, nil, 0)
	if err != nil {
		return Reply{}, err
	}
	in.unitMemory += in.memorySize() - before
	var compiled struct{ Handle uint64 }
	if err := json.Unmarshal([]byte(reply.Text), &compiled); err != nil {
		return Reply{}, err
	}
	in.handles[unit.id] = compiled.Handle
	return reply, nil
}

func (in *instance) makeRoom() error {
	if len(in.handles) < mostUnits {
		return nil
	}
	// A range over a map starts at a random entry.
	for id, handle := range in.handles {
		delete(in.handles, id)
		_, err := in.invoke(in.release, handle)
		return err
	}
	return nil
}
