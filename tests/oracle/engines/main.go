// Runs conditions in the engines of Argo Workflows, Flux and Argo CD, and orders Kubernetes' quantities,
// for the tests to compare with.
//
// Each line of input is a question in JSON and gets a line of JSON in answer.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	kubejson "k8s.io/apimachinery/pkg/util/json"
)

type question struct {
	Engine string `json:"engine"`
	// Source is an expression, a script or a YAML file. For Argo it is the success condition.
	Source string `json:"source"`
	// Failure is Argo's failure condition.
	Failure   string   `json:"failure"`
	Documents []string `json:"documents"`
}

type answer struct {
	// Refusal says why the engine doesn't take the source.
	Refusal  string    `json:"refusal,omitempty"`
	Outcomes []outcome `json:"outcomes"`
}

type outcome struct {
	// Result is "true", "false", a state in the engine's own words, or "error".
	Result  string `json:"result"`
	Message string `json:"message"`
}

// A judge runs one source on a document.
type judge func(document string) (outcome, error)

func prepare(q question) (judge, error) {
	switch q.Engine {
	case "argo":
		return argoStep(q.Source, q.Failure)
	case "cel":
		return celCondition(q.Source)
	case "flux":
		return fluxChecks(q.Source)
	case "lua":
		return luaCondition(q.Source)
	case "argocd":
		return argoCDChecks(q.Source)
	case "quantity":
		return quantityOrder(q.Source)
	}
	return nil, fmt.Errorf("there is no engine %q", q.Engine)
}

// onObject decodes each document as Kubernetes' clients do, with int64 for whole numbers.
func onObject(run func(object map[string]any) (outcome, error)) judge {
	return func(document string) (outcome, error) {
		var object map[string]any
		if err := kubejson.Unmarshal([]byte(document), &object); err != nil {
			return outcome{}, err
		}
		return run(object)
	}
}

func ask(q question) answer {
	outcomes := []outcome{}
	run, err := prepare(q)
	if err != nil {
		return answer{Refusal: err.Error(), Outcomes: outcomes}
	}
	for _, document := range q.Documents {
		result, err := run(document)
		if err != nil {
			result = outcome{Result: "error", Message: err.Error()}
		}
		outcomes = append(outcomes, result)
	}
	return answer{Outcomes: outcomes}
}

func main() {
	questions := json.NewDecoder(os.Stdin)
	answers := json.NewEncoder(os.Stdout)
	for {
		var q question
		err := questions.Decode(&q)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			log.Fatalf("reading a question: %v", err)
		}
		if err := answers.Encode(ask(q)); err != nil {
			log.Fatalf("writing an answer: %v", err)
		}
	}
}
