package jobcond

import "time"

// An Outlook is what a cause does to a workload. More may be added.
type Outlook string

// The outlooks.
const (
	// Stuck holds the workload up, and usually needs a person.
	Stuck Outlook = "stuck"
	// Waiting holds the workload up by design, or is a step that is slow and may yet end.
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

// MarshalJSON writes it as in `jobcond why -o json`, with the count of its Pods.
func (c Cause) MarshalJSON() ([]byte, error) {
	return withNulls(struct {
		Cause
		Count int `json:"count"`
	}{c, len(c.Pods)})
}
