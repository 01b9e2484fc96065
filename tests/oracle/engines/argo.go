package main

import (
	"slices"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/labels"
)

// fields lets a selector read a document, with each key as a gjson path.
type fields string

func (f fields) Lookup(path string) (string, bool) {
	found := gjson.Get(string(f), path)
	return found.String(), found.Exists()
}

func (f fields) Has(path string) bool {
	_, exists := f.Lookup(path)
	return exists
}

func (f fields) Get(path string) string {
	text, _ := f.Lookup(path)
	return text
}

// argoStep fails on any requirement of failure, and otherwise succeeds on all those of success.
func argoStep(success, failure string) (judge, error) {
	all, err := labels.Parse(success)
	if err != nil {
		return nil, err
	}
	alternatives, err := labels.ParseToRequirements(failure)
	if err != nil {
		return nil, err
	}
	return func(document string) (outcome, error) {
		holds := func(requirement labels.Requirement) bool { return requirement.Matches(fields(document)) }
		switch {
		case slices.ContainsFunc(alternatives, holds):
			return outcome{Result: "Failed"}, nil
		case all.Matches(fields(document)):
			return outcome{Result: "Succeeded"}, nil
		}
		return outcome{Result: "Running"}, nil
	}, nil
}
