//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

type result struct {
	settings
	counts  counts
	podSize float64
	changes int
	// The first sample is from after the first Lists, and the last from after the soak.
	jobcond, informer course
	delays            []time.Duration
	stray, missed     int
}

type course []usage

// third is a third of the soak, from 0.
func (c course) third(which int) course {
	length := (len(c) - 1) / 3
	return c[which*length:][:length+1]
}

func (c course) megabytes() float64 {
	total := 0.0
	for _, sample := range c {
		total += sample.resident
	}
	return total / float64(len(c)) / 1e6
}

func (c course) seconds() float64 { return (c[len(c)-1].processor - c[0].processor).Seconds() }

func printTable(results []result) {
	row := func(title, goal string, cell func(result) string) {
		cells := []string{title}
		for _, r := range results {
			cells = append(cells, cell(r))
		}
		fmt.Println("|", strings.Join(append(cells, goal), " | "), "|")
	}
	compare := func(title, goal, format string, figure func(course) float64) {
		row(title, goal, func(r result) string {
			ours, theirs := figure(r.jobcond), figure(r.informer)
			return fmt.Sprintf(format+" ÷ "+format+" = %.2f", ours, theirs, ours/theirs)
		})
	}
	byThird := func(title, format string, figure func(course) float64) {
		row(title, "flat", func(r result) string {
			return fmt.Sprintf(format+", "+format+", "+format, figure(r.jobcond.third(0)), figure(r.jobcond.third(1)), figure(r.jobcond.third(2)))
		})
	}

	row("jobcond ÷ informer", "Goal", func(r result) string {
		if r.isLean {
			return fmt.Sprintf("%d Jobs, lean", r.jobCount)
		}
		return fmt.Sprintf("%d Jobs", r.jobCount)
	})
	fmt.Println("|---|" + strings.Repeat("--:|", len(results)+1))
	row("Pods, and Events", "", func(r result) string {
		return fmt.Sprintf("%d of %.1f KB, %d", r.counts[1], r.podSize/1000, r.counts[2])
	})
	row("Changes a second", "", func(r result) string { return fmt.Sprintf("%.0f", float64(r.changes)/r.soak.Seconds()) })
	compare("Resident MB, last third of the soak", "at most 0.20", "%.0f", func(c course) float64 { return c.third(2).megabytes() })
	compare("Resident MB, peak", "at most 0.20", "%.0f", func(c course) float64 { return c[len(c)-1].peak / 1e6 })
	compare("Processor seconds, first Lists", "at most 0.33", "%.2f", func(c course) float64 { return c[0].processor.Seconds() })
	compare("Processor seconds, soak", "at most 0.33", "%.1f", course.seconds)
	byThird("jobcond's MB in each third", "%.1f", course.megabytes)
	byThird("jobcond's seconds in each third", "%.1f", course.seconds)
	row("The informer's MB in each third", "", func(r result) string {
		return fmt.Sprintf("%.0f, %.0f, %.0f", r.informer.third(0).megabytes(), r.informer.third(1).megabytes(), r.informer.third(2).megabytes())
	})
	row("Milliseconds to a line: median, worst", "at most 1000", func(r result) string {
		if len(r.delays) == 0 {
			return "none"
		}
		slices.Sort(r.delays)
		return fmt.Sprintf("%d, %d", r.delays[len(r.delays)/2].Milliseconds(), slices.Max(r.delays).Milliseconds())
	})
	row("Answers: right, missed, stray", "", func(r result) string { return fmt.Sprintf("%d, %d, %d", len(r.delays), r.missed, r.stray) })
}
