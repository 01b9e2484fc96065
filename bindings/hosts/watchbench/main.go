//go:build linux

// Runs `jobcond watch` beside a client-go informer on a mock API server, and prints the table of
// docs/performance.md. Run it in the folder above, on Linux.
//
//	cluster (life cycles) → store → server ─┬→ informer
//	   └→ answers ←──────── its lines ──────┴→ jobcond watch
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// How long a contestant may take to catch up with a cluster that stands still.
const patience = 5 * time.Minute

const samplesInSoak = 60

type settings struct {
	command  string
	jobCount int
	// How many Jobs are created, and deleted, in a second.
	churn           float64
	soak            time.Duration
	isLean, isPlain bool
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	var s settings
	flag.StringVar(&s.command, "command", "../../target/release/jobcond", "the jobcond to run")
	flag.Float64Var(&s.churn, "churn", 10, "how many Jobs are created, and deleted, in a second")
	flag.DurationVar(&s.soak, "soak", 3*time.Minute, "how long each run's churn lasts")
	flag.BoolVar(&s.isPlain, "plain", false, "serve HTTP/1.1 without TLS or gzip")
	sizes := flag.String("jobs", "1000,10000", "the number of Jobs in each run")
	shapes := flag.String("objects", "full,lean", "full as a real server's, or lean: no managedFields or Events, and Pods of 1 KB")
	informer := flag.String("informer", "", "be the informer, with this kubeconfig")
	flag.Parse()
	if *informer != "" {
		runInformer(*informer)
		return
	}

	var results []result
	for shape := range strings.SplitSeq(*shapes, ",") {
		for size := range strings.SplitSeq(*sizes, ",") {
			s.jobCount, s.isLean = must(strconv.Atoi(size)), shape == "lean"
			if (shape != "full" && !s.isLean) || s.jobCount <= 0 || s.churn <= 0 || s.soak <= 0 || flag.NArg() > 0 {
				flag.Usage()
				os.Exit(2)
			}
			log.Printf("%d Jobs, %s objects", s.jobCount, shape)
			results = append(results, measure(s))
		}
	}
	printTable(results)
}

func measure(s settings) result {
	cluster := newCluster(s)
	server := serve(cluster.store, s.isPlain)
	defer server.Close()
	folder := must(os.MkdirTemp("", "watchbench"))
	defer os.RemoveAll(folder)
	kubeconfig := filepath.Join(folder, "kubeconfig")
	server.writeKubeconfig(kubeconfig)

	jobcond := start(s.command, "watch", "-A", "-o", "json", "--metrics", "0", "--kubeconfig", kubeconfig)
	informer := start(must(os.Executable()), "-informer", kubeconfig)
	heardAll := make(chan struct{})
	go func() {
		defer close(heardAll)
		for lines := bufio.NewScanner(jobcond.output); lines.Scan(); {
			check(cluster.answers.hear(lines.Bytes(), time.Now()))
		}
	}()
	catchUp := func() {
		await(func() error {
			jobcond.usage() // ends the run if it has ended
			return cluster.answers.outstanding()
		})
		await(func() error { return compareCache(informer, cluster.counts()) })
	}
	r := result{settings: s, counts: cluster.counts(), podSize: meanSize(cluster.pods)}
	sample := func() {
		r.jobcond, r.informer = append(r.jobcond, jobcond.usage()), append(r.informer, informer.usage())
	}

	// The cluster stands still for the first Lists, so that their cost is apart from the churn's.
	catchUp()
	sample()
	cluster.answers.startSoak()
	started, changes := time.Now(), make(chan int)
	go func() { changes <- cluster.run(s.soak) }()
	for i := 1; i < samplesInSoak; i++ {
		time.Sleep(time.Until(started.Add(s.soak * time.Duration(i) / samplesInSoak)))
		sample()
	}
	r.changes = <-changes
	catchUp()
	sample()

	check(informer.Process.Kill())
	informer.Wait()
	check(jobcond.Process.Signal(syscall.SIGTERM))
	<-heardAll
	check(jobcond.Wait())
	r.delays, r.stray, r.missed = cluster.answers.delays, cluster.answers.stray, cluster.answers.missed()
	return r
}

func await(shortfall func() error) {
	deadline := time.Now().Add(patience)
	for err := shortfall(); err != nil; err = shortfall() {
		if time.Now().After(deadline) {
			log.Fatal(err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func compareCache(informer process, want counts) error {
	var cached counts
	must(informer.input.Write([]byte("\n")))
	check(json.NewDecoder(informer.output).Decode(&cached))
	if cached != want {
		return fmt.Errorf("the informer has %v objects, and the server %v", cached, want)
	}
	return nil
}

func meanSize(r *resource) float64 {
	total := 0
	for _, it := range r.items {
		total += len(it.json)
	}
	return float64(total) / float64(len(r.items))
}
