package jobcond

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"jobcond/internal/engine"
	"jobcond/internal/project"
)

// An Outlook is what a cause does to a workload. More may be added.
type Outlook string

// The outlooks.
const (
	// Stuck holds the workload up, and usually needs a person.
	Stuck Outlook = "stuck"
	// Waiting holds the workload up by design.
	Waiting Outlook = "waiting"
	// Ended ended an attempt.
	Ended Outlook = "ended"
)

// A Cause is one reason why a workload is held up, or why attempts of it ended. docs/why.md lists them.
type Cause struct {
	// Name is that of its rule, such as "OutOfMemory".
	Name    string  `json:"cause"`
	Outlook Outlook `json:"outlook"`
	// Hopeless says that no amount of waiting will clear it, as with a malformed image name.
	Hopeless bool `json:"hopeless"`
	// Message is the words of Kubernetes or the container.
	Message string `json:"message,omitempty"`
	// Pods has the names of those that share it, sorted. A quota, say, is in none.
	Pods      []string `json:"pods"`
	Container string   `json:"container,omitempty"`
	// ExitCode is nil unless the container has exited.
	ExitCode *int64 `json:"exitCode,omitempty"`
	// Since is when it began, or zero if that is unknown.
	Since time.Time `json:"since,omitzero"`
	// Limit is the one that was hit, such as "256Mi" or "600s".
	Limit string `json:"limit,omitempty"`
}

// Causes says why a workload is held up or has failed, the most telling cause first. One that has
// succeeded has none.
//
// related is its Pods, their Events and whatever stands between, in any order. Those of other workloads
// do no harm. Each is an object, a List or a slice of objects. Like the workload, it is either JSON in a
// []byte or what [RuleSet.VerdictOfObject] takes.
func (s *RuleSet) Causes(workload any, related ...any) ([]Cause, error) {
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	documents := make([][]byte, 1+len(related))
	if documents[0], err = loaded.typedJSON(workload); err != nil {
		return nil, err
	}
	for i, objects := range related {
		if documents[1+i], err = loaded.evidenceJSON(objects); err != nil {
			return nil, withOrigin(err, fmt.Sprintf("related[%d]", i))
		}
	}
	var causes []Cause
	if err := engine.Ask(loaded.unit, "causes", documents, loaded.now(), &causes); err != nil {
		return nil, public(err)
	}
	return causes, nil
}

// evidenceJSON is typedJSON, of each element if it is given a slice.
func (l *loadedSet) evidenceJSON(objects any) ([]byte, error) {
	if objects == nil {
		return []byte("[]"), nil
	}
	slice := reflect.ValueOf(objects)
	if slice.Kind() != reflect.Slice || slice.Type().Elem().Kind() == reflect.Uint8 {
		return l.typedJSON(objects)
	}
	array := []byte{'['}
	for i := range slice.Len() {
		element, err := l.typedJSON(slice.Index(i).Interface())
		if err != nil {
			return nil, err
		}
		if i > 0 {
			array = append(array, ',')
		}
		array = append(array, element...)
	}
	return append(array, ']'), nil
}

// typedJSON writes a whole object, with the apiVersion and kind that its Go type stands for.
func (l *loadedSet) typedJSON(object any) ([]byte, error) {
	if text, ok := object.([]byte); ok {
		return text, nil
	}
	stated, err := statedType(object)
	if err != nil {
		return nil, err
	}
	document, err := objectJSON(object, project.Everything)
	if err != nil {
		return nil, err
	}
	defer document.free()
	completed := l.completed(stated, object)
	if completed == stated {
		return slices.Clone(document.json), nil
	}
	head, _ := json.Marshal(completed)
	if string(document.json) == "{}" {
		return head, nil
	}
	return slices.Concat(head[:len(head)-1], []byte{','}, document.json[1:]), nil
}
