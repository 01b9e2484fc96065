package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// ErrClosed is the error of a [Store] after its Close.
var ErrClosed = errors.New("the evidence is closed")

// A Store is evidence that is kept. No other instance could make it again, so it has one to itself,
// outside the pool. That is closed by Close, or once the Store is garbage.
type Store struct {
	mutex    sync.Mutex
	instance *instance
	handle   uint64
	cleanup  runtime.Cleanup
	// lost says why there is no instance any more.
	lost error
}

// NewStore starts an instance, and has it make the evidence by a request.
func NewStore(request any) (*Store, error) {
	in, err := newInstance()
	if err != nil {
		return nil, err
	}
	var made struct{ Handle uint64 }
	reply, err := in.send(envelope{Request: request}, nil, 0)
	if err == nil {
		err = json.Unmarshal([]byte(reply.Text), &made)
	}
	if err != nil {
		in.close()
		return nil, err
	}
	store := &Store{instance: in, handle: made.Handle}
	store.cleanup = runtime.AddCleanup(store, (*instance).close, in)
	return store, nil
}

// Ask is as the function [Ask], about this evidence.
func (s *Store) Ask(question Question, answer any) error {
	reply, err := s.put(question)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(reply.Text), answer)
}

func (s *Store) put(question Question) (Reply, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.lost != nil {
		return Reply{}, s.lost
	}
	reply, err := s.instance.put(question, &s.handle)
	if s.instance.hasTrapped {
		s.drop(fmt.Errorf("the evidence was lost when %w", err))
	}
	return reply, err
}

// Close frees the instance.
func (s *Store) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.lost == nil {
		s.drop(ErrClosed)
	}
}

func (s *Store) drop(reason error) {
	s.cleanup.Stop()
	s.instance.close()
	s.instance, s.lost = nil, reason
}
