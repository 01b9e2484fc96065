// Prints the Go tables of docs/performance.md. Run it in the folder above.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"jobcond"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	if slices.Contains(os.Args, "start-up") {
		started := time.Now()
		must(must(jobcond.NewRule("a", "b")).Verdict([]byte("{}")))
		must(0, json.NewEncoder(os.Stdout).Encode(time.Since(started)))
		return
	}
	printVerdicts()
	printScaling()
	printStartUp()
}

func printRow(cells ...string) {
	fmt.Println("|", strings.Join(cells, " | "), "|")
}

func printHeader(cells ...string) {
	fmt.Println()
	printRow(cells...)
	fmt.Println("|---|" + strings.Repeat("--:|", len(cells)-1))
}

func printVerdicts() {
	times := map[string][]float64{}
	for _, document := range documents {
		for name, nanoseconds := range bestTimes(document.contestants()) {
			times[name] = append(times[name], nanoseconds)
		}
	}
	titles := []string{documents[0].title, documents[1].title, documents[2].title}

	printHeader(append([]string{"One verdict in Go"}, titles...)...)
	for _, name := range []string{trusted, checked, onMap, builtinOnMap, goGjson, dropIn, katibsOwn} {
		row := []string{name}
		for _, nanoseconds := range times[name] {
			row = append(row, fmt.Sprintf("%.1f µs", nanoseconds/1000))
		}
		printRow(row...)
	}
	printHeader(append(append([]string{"Ratio of times"}, titles...), "Goal")...)
	for _, ratio := range [][3]string{{goGjson, trusted, "at least 2"}, {goGjson, checked, ""}, {katibsOwn, dropIn, "at least 10"}} {
		row := []string{ratio[0] + " ÷ " + ratio[1]}
		for i := range documents {
			row = append(row, fmt.Sprintf("%.1f", times[ratio[0]][i]/times[ratio[1]][i]))
		}
		printRow(append(row, ratio[2])...)
	}
}

// bestTimes has the contestants take turns, and gives the nanoseconds of each in its best round.
func bestTimes(contestants map[string]func() jobcond.Verdict) map[string]float64 {
	best := map[string]float64{}
	want := contestants[katibsOwn]()
	for range 200 {
		for name, verdict := range contestants {
			if got := verdict(); got != want || !got.IsFinished() {
				log.Fatalf("%s gives %v, and Katib %v", name, got, want)
			}
			started, runs := time.Now(), 0
			for ; time.Since(started) < 2*time.Millisecond; runs += 4 {
				for range 4 {
					verdict()
				}
			}
			if each := float64(time.Since(started)) / float64(runs); best[name] == 0 || each < best[name] {
				best[name] = each
			}
		}
	}
	return best
}

func printScaling() {
	verdict := documents[0].contestants()[trusted]
	counts := slices.Compact(slices.Sorted(slices.Values([]int{1, 2, runtime.GOMAXPROCS(0), 8, 64})))
	best := map[int]float64{}
	for range 20 {
		for _, goroutines := range counts {
			best[goroutines] = max(best[goroutines], perSecond(goroutines, verdict))
		}
	}
	printHeader("Goroutines", "Trusted verdicts on the job, a second", "÷ one goroutine")
	for _, goroutines := range counts {
		printRow(fmt.Sprint(goroutines), fmt.Sprintf("%.2f million", best[goroutines]/1e6), fmt.Sprintf("%.2f", best[goroutines]/best[1]))
	}
}

func printStartUp() {
	printHeader("Start-up, by `GOMAXPROCS`", "Best", "Median")
	for _, processors := range slices.Compact([]int{1, runtime.GOMAXPROCS(0)}) {
		times := startUpTimes(processors)
		printRow(fmt.Sprint(processors), fmt.Sprintf("%.2f s", times[0].Seconds()), fmt.Sprintf("%.2f s", times[len(times)/2].Seconds()))
	}
}

func perSecond(goroutines int, verdict func() jobcond.Verdict) float64 {
	var runs atomic.Int64
	var all sync.WaitGroup
	started := time.Now()
	for range goroutines {
		all.Add(1)
		go func() {
			defer all.Done()
			for time.Since(started) < 100*time.Millisecond {
				for range 100 {
					verdict()
				}
				runs.Add(100)
			}
		}()
	}
	all.Wait()
	return float64(runs.Load()) / time.Since(started).Seconds()
}

// startUpTimes are those from the first call to its verdict in new processes, sorted.
func startUpTimes(processors int) []time.Duration {
	times := make([]time.Duration, 11)
	for i := range times {
		child := exec.Command(must(os.Executable()), "start-up")
		child.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", processors))
		must(0, json.Unmarshal(must(child.Output()), &times[i]))
	}
	slices.Sort(times)
	return times
}
