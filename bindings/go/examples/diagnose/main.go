// Diagnose prints a line of JSON for each workload in a file, as `jobcond why FILE -o json --now TIME` does.
//
//	go run ./examples/diagnose FILE TIME [RULES]
package main

import (
	"encoding/json"
	"log"
	"os"
	"time"

	"jobcond"
)

func main() {
	if len(os.Args) != 3 && len(os.Args) != 4 {
		log.Fatal("usage: diagnose FILE TIME [RULES]")
	}
	dump, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	now, err := time.Parse(time.RFC3339, os.Args[2])
	if err != nil {
		log.Fatal(err)
	}

	rules := jobcond.Builtin(jobcond.WithClock(func() time.Time { return now }))
	if len(os.Args) == 4 {
		file, err := os.ReadFile(os.Args[3])
		if err != nil {
			log.Fatal(err)
		}
		if rules, err = rules.WithFile(file); err != nil {
			log.Fatal(err)
		}
	}

	diagnoses, err := rules.Diagnose(dump)
	for _, each := range diagnoses {
		if err := json.NewEncoder(os.Stdout).Encode(each); err != nil {
			log.Fatal(err)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}
