package jobcond

import (
	"time"

	"jobcond/internal/engine"
)

// A Standing is a state, with Running told apart by what holds the workload up.
type Standing string

// The standings.
const (
	StandingFailed Standing = "failed"
	// StandingStuck is Running, with a cause that is [Stuck].
	StandingStuck Standing = "stuck"
	// StandingWaiting is Running, with no such cause but one that is [Waiting].
	StandingWaiting   Standing = "waiting"
	StandingRunning   Standing = "running"
	StandingSucceeded Standing = "succeeded"
)

// A Basis says whose rule gave a verdict. More may be added.
type Basis string

// The bases.
const (
	BasisBuiltIn Basis = "built-in"
	// BasisYours is a rule from [RuleSet.WithFile] or [RuleSet.WithRule].
	BasisYours Basis = "yours"
	// BasisConvention is for a kind that no rule names, and whose status says in a usual way how it stands.
	BasisConvention Basis = "convention"
)

// A Diagnosis is all that is known of one workload, with secrets withheld.
// A text or a time that is unknown is zero.
type Diagnosis struct {
	// Group is "" for the core group.
	Group     string            `json:"group"`
	Kind      string            `json:"kind"`
	Namespace string            `json:"namespace,omitempty"`
	Name      string            `json:"name,omitempty"`
	UID       string            `json:"uid,omitempty"`
	Labels    map[string]string `json:"labels"`

	Verdict
	Standing Standing `json:"standing"`
	Basis    Basis    `json:"basis"`

	Created  time.Time `json:"created,omitzero"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	// DurationSeconds is how long it ran, or has run so far. It is nil if that is unknown.
	DurationSeconds *int64 `json:"durationSeconds"`

	// Causes has the most telling first. A workload that has succeeded has none.
	Causes []Cause `json:"causes"`
	// Warnings are reasons to doubt the verdict, such as a misspelt key in the object.
	// One that starts with "a cause may be missed" tells of an error that hid evidence.
	Warnings []string `json:"warnings"`
}

// MarshalJSON gives the line of `jobcond why -o json`.
func (d Diagnosis) MarshalJSON() ([]byte, error) { return withNulls(d) }

// diagnoses is the engine's answer for all the workloads among some objects.
type diagnoses struct {
	Workloads []Diagnosis
	Errors    []engineError
	Gaps      []string
}

// Diagnose finds the workloads among objects, and gives a diagnosis for each, in their order. The rest are
// evidence: Pods, Events and whatever stands between. Its time grows in step with their number.
//
// Each argument is an object, a List, a watch event or a slice of those, as JSON in a []byte or as what
// [RuleSet.VerdictOfObject] takes. In place of them all, pass one [*Evidence].
//
// If only some workloads can't be judged, the error names those, and comes with the others' diagnoses.
func (s *RuleSet) Diagnose(objects ...any) ([]Diagnosis, error) {
	var answer diagnoses
	if err := s.ask("diagnose", nil, "objects", objects, &answer); err != nil {
		return nil, err
	}
	return answer.Workloads, firstOf(answer.Errors)
}

// Gaps says what [RuleSet.Diagnose] lacks for these objects, in a sentence each: a rule for a kind, or the Pods.
func (s *RuleSet) Gaps(objects ...any) ([]string, error) {
	var answer diagnoses
	err := s.ask("diagnose", nil, "objects", objects, &answer)
	return answer.Gaps, err
}

// DiagnoseOne gives the diagnosis of one workload. related is as the objects of [RuleSet.Diagnose], and
// those of other workloads do no harm. With an [*Evidence], only the workload's own are read.
func (s *RuleSet) DiagnoseOne(workload any, related ...any) (Diagnosis, error) {
	var diagnosis Diagnosis
	err := s.ask("diagnoseOne", []any{workload}, "related", related, &diagnosis)
	return diagnosis, err
}

// Causes gives just the causes of [RuleSet.DiagnoseOne]: why a workload is held up or has failed.
func (s *RuleSet) Causes(workload any, related ...any) ([]Cause, error) {
	diagnosis, err := s.DiagnoseOne(workload, related...)
	return diagnosis.Causes, err
}

// ask puts a request about some subjects and their evidence. An error in that calls it by evidenceName.
func (s *RuleSet) ask(request string, subjects []any, evidenceName string, evidence []any, answer any) error {
	loaded, err := s.load()
	if err != nil {
		return err
	}
	question := engine.Question{Request: request, Unit: loaded.unit, Now: loaded.now()}
	for _, subject := range subjects {
		document, err := loaded.typedJSON(subject)
		if err != nil {
			return err
		}
		question.Documents = append(question.Documents, document)
	}
	if kept, ok := onlyEvidence(evidence); ok {
		return kept.ask(question, answer)
	}
	documents, err := loaded.evidenceJSON(evidenceName, evidence)
	if err != nil {
		return err
	}
	question.Documents = append(question.Documents, documents...)
	return public(engine.Ask(question, answer))
}
