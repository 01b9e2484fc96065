package jobcond

import (
	"iter"
	"strconv"
	"strings"
	"time"
)

// An IndexReport says where every index of an Indexed Job stands. docs/indexes.md describes it.
type IndexReport struct {
	Namespace   string `json:"namespace,omitempty"`
	Name        string `json:"name,omitempty"`
	Completions int    `json:"completions"`
	// Completed and Failed are the Job's own, which may lag behind its Pods.
	Completed IndexSet `json:"completed"`
	Failed    IndexSet `json:"failed"`
	// Failures says how often each index has failed. It is nil without the Pods.
	Failures             map[int]int `json:"failures"`
	BackoffLimitPerIndex *int        `json:"backoffLimitPerIndex"`
	MaxFailedIndexes     *int        `json:"maxFailedIndexes"`
	// BoundToFail is the reason that the Job gave or would give, if it has failed or can no longer succeed.
	BoundToFail string `json:"boundToFail,omitempty"`
	// States has the indexes in each state, such as "waitingToRetry", by the Job and its Pods together.
	States  map[string]IndexSet `json:"states"`
	Indexes []Index             `json:"indexes"`
	// Notes say what the input can't show, and where it disagrees with itself.
	Notes  []string     `json:"notes"`
	Causes []IndexCause `json:"causes"`
}

// An Index is one that has a Pod.
type Index struct {
	Index           int    `json:"index"`
	State           string `json:"state"`
	Failures        int    `json:"failures"`
	IgnoredFailures int    `json:"ignoredFailures"`
	Restarts        int    `json:"restarts"`
	RetriesLeft     *int   `json:"retriesLeft"`
	// RetryAt is zero, and RetryInSeconds nil, unless it waits for a retry.
	RetryAt        time.Time `json:"retryAt,omitzero"`
	RetryInSeconds *int64    `json:"retryInSeconds"`
	// Pod is the name of its latest one.
	Pod         string      `json:"pod"`
	LastFailure *PodFailure `json:"lastFailure"`
}

// A PodFailure is how an index's latest failed Pod ended.
type PodFailure struct {
	Pod       string `json:"pod"`
	Container string `json:"container,omitempty"`
	ExitCode  *int64 `json:"exitCode"`
	Reason    string `json:"reason,omitempty"`
	// Rule is that of the Job's podFailurePolicy which matched, if any did.
	Rule *PolicyRule `json:"rule"`
}

// A PolicyRule is one of the rules of a Job's podFailurePolicy.
type PolicyRule struct {
	// Position counts from 0.
	Position int    `json:"position"`
	Action   string `json:"action"`
}

// An IndexCause is why some indexes failed, or what holds them up.
type IndexCause struct {
	// Name is "" if no rule explains the failure, or its Pod is gone.
	Name     string   `json:"cause,omitempty"`
	Effect   string   `json:"effect"`
	ExitCode *int64   `json:"exitCode"`
	Indexes  IndexSet `json:"indexes"`
	Message  string   `json:"message,omitempty"`
}

// MarshalJSON gives the line of `jobcond indexes -o json`.
func (r IndexReport) MarshalJSON() ([]byte, error) { return withNulls(r) }

// MarshalJSON writes it as in an [IndexReport].
func (i Index) MarshalJSON() ([]byte, error) { return withNulls(i) }

// MarshalJSON writes it as in an [IndexReport].
func (f PodFailure) MarshalJSON() ([]byte, error) { return withNulls(f) }

// MarshalJSON writes it as in an [IndexReport].
func (c IndexCause) MarshalJSON() ([]byte, error) { return withNulls(c) }

// Indexes reports on an Indexed Job. related has its Pods and their Events, as for [RuleSet.DiagnoseOne].
// With no arguments for those, the report rests on the Job alone; an empty slice says that it has no Pods.
func (s *RuleSet) Indexes(job any, related ...any) (IndexReport, error) {
	var report IndexReport
	err := s.ask("indexes", []any{job}, "related", related, &report)
	return report, err
}

// An IndexSet is a set of indexes as Kubernetes writes it, such as "0-3,5".
type IndexSet string

// ranges gives the first and the last index of each, and stops at one that is malformed.
func (s IndexSet) ranges(yield func(first, last int) bool) {
	for part := range strings.SplitSeq(string(s), ",") {
		start, end, isRange := strings.Cut(part, "-")
		if !isRange {
			end = start
		}
		first, firstErr := strconv.Atoi(start)
		last, lastErr := strconv.Atoi(end)
		if firstErr != nil || lastErr != nil || !yield(first, last) {
			return
		}
	}
}

// Len counts its indexes.
func (s IndexSet) Len() int {
	count := 0
	for first, last := range s.ranges {
		count += last - first + 1
	}
	return count
}

// Contains tells whether index is one of them.
func (s IndexSet) Contains(index int) bool {
	for first, last := range s.ranges {
		if first <= index && index <= last {
			return true
		}
	}
	return false
}

// All gives its indexes in order.
func (s IndexSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for first, last := range s.ranges {
			for offset := range last - first + 1 {
				if !yield(first + offset) {
					return
				}
			}
		}
	}
}
