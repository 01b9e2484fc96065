// Katib's verdict on Go gjson, as a contestant for benches/compare.
//
// A request with a document sets the case and gets its verdict. An empty one gets the
// nanoseconds for each verdict in one round.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/tidwall/gjson"
)

type request struct{ JSON, Success, Failure string }

func verdict(r request) (state, reason, message string) {
	for _, test := range [][2]string{{r.Failure, "Failed"}, {r.Success, "Succeeded"}} {
		result := gjson.Get(r.JSON, test[0])
		if result.IsArray() {
			result = result.Get("0")
		}
		if result.IsObject() {
			return test[1], result.Get("reason").Str, result.Get("message").Str
		}
	}
	return "Running", "", ""
}

func main() {
	var current request
	for requests := json.NewDecoder(os.Stdin); ; {
		var next request
		if requests.Decode(&next) != nil {
			return
		}
		if next.JSON != "" {
			current = next
			state, reason, message := verdict(current)
			fmt.Printf("%s|%s|%s\n", state, reason, message)
			continue
		}
		started, runs := time.Now(), 0
		for ; time.Since(started) < 500*time.Microsecond; runs++ {
			verdict(current)
		}
		fmt.Println(float64(time.Since(started).Nanoseconds()) / float64(runs))
	}
}
