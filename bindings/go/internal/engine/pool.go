package engine

import (
	"math/rand/v2"
	"runtime"
	"sync"
)

// A slot holds an instance for one caller at a time.
type slot struct {
	sync.Mutex
	instance *instance
	// Keeps the locks of two slots out of one cache line.
	_ [112]byte
}

// More instances than processors could only take turns.
var slots = sync.OnceValue(func() []slot { return make([]slot, runtime.GOMAXPROCS(0)) })

// lastUsed gives a processor the slot that it had before, so that busy callers share no lock.
var lastUsed sync.Pool

func lockSlot() *slot {
	if last, ok := lastUsed.Get().(*slot); ok && last.TryLock() {
		return last
	}
	// From the first, so that there are only as many instances as there have been callers at once.
	all := slots()
	for i := range all {
		if all[i].TryLock() {
			return &all[i]
		}
	}
	busy := &all[rand.N(len(all))]
	busy.Lock()
	return busy
}

// withInstance lends an instance to work. One that has trapped or swollen is then dropped.
func withInstance(work func(*instance) (Reply, error)) (Reply, error) {
	slot := lockSlot()
	defer func() {
		slot.Unlock()
		lastUsed.Put(slot)
	}()
	if slot.instance == nil {
		fresh, err := newInstance()
		if err != nil {
			return Reply{}, err
		}
		slot.instance = fresh
	}
	reply, err := work(slot.instance)
	if slot.instance.isSpent() {
		slot.instance.close()
		slot.instance = nil
	}
	return reply, err
}
