// Answers gjson paths with Go gjson, for the tests to compare with.
//
// Each line of input is a question in JSON and gets a line of JSON in answer.
// go.mod selects gjson 1.19, and -modfile=katib.mod selects Katib's 1.14.1.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"github.com/tidwall/gjson"
)

type question struct {
	JSON string `json:"json"`
	Path string `json:"path"`
}

type answer struct {
	// Raw is nil if the path finds nothing.
	Raw *string `json:"raw"`
	// Holds says whether Katib would find an object to take the reason and the message from.
	Holds bool `json:"holds"`
}

func ask(q question) answer {
	result := gjson.Get(q.JSON, q.Path)
	if !result.Exists() {
		return answer{}
	}
	match := result
	if result.IsArray() {
		match = result.Get("0")
	}
	return answer{Raw: &result.Raw, Holds: match.IsObject()}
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
