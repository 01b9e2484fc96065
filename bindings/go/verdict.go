package jobcond

import "jobcond/internal/engine"

// A State is where a job stands. These three are all there will ever be.
type State string

// The states.
const (
	// Running is no final outcome yet: pending, suspended and retrying count as running.
	Running State = "Running"
	// Succeeded means that the success condition holds, and the failure condition doesn't.
	Succeeded State = "Succeeded"
	// Failed means that the failure condition holds.
	Failed State = "Failed"
)

// A Verdict is a job's state, with the reason and the message of a final one.
// The one that comes with an error has no state.
type Verdict struct {
	State State `json:"state"`
	// Reason is the job's short name for its outcome, if it has one.
	Reason string `json:"reason,omitempty"`
	// Message is the job's sentence about its outcome, if it has one.
	Message string `json:"message,omitempty"`
}

// IsFinished tells whether the state is Succeeded or Failed.
func (v Verdict) IsFinished() bool {
	return v.State == Succeeded || v.State == Failed
}

var states = [...]State{engine.Running: Running, engine.Succeeded: Succeeded, engine.Failed: Failed}

// A Condition is an entry for status.conditions, without the times and observedGeneration.
type Condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}
