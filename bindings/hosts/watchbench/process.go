//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A process is a contestant, measured through Linux's /proc.
type process struct {
	*exec.Cmd
	input  io.Writer
	output io.Reader
}

func start(program string, arguments ...string) process {
	command := exec.Command(program, arguments...)
	// No GOGC, proxy or rule files from outside.
	command.Env = []string{}
	command.Stderr = os.Stderr
	// It must not outlive a run that fails.
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	p := process{command, must(command.StdinPipe()), must(command.StdoutPipe())}
	check(command.Start())
	return p
}

type usage struct {
	// User and system time of all threads, so far.
	processor time.Duration
	// In bytes.
	resident, peak float64
}

func (p process) usage() usage {
	read := func(file string) string {
		return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.Process.Pid, file))))
	}
	number := func(text, after string, position int) float64 {
		_, rest, found := strings.Cut(text, after)
		if !found {
			check(fmt.Errorf("%s has ended", p.Path))
		}
		return must(strconv.ParseFloat(strings.Fields(rest)[position], 64))
	}
	const userTicks, systemTicks, tick = 11, 12, 10 * time.Millisecond
	stat, status := read("stat"), read("status")
	return usage{
		processor: time.Duration(number(stat, ") ", userTicks)+number(stat, ") ", systemTicks)) * tick,
		resident:  number(status, "VmRSS:", 0) * 1024,
		peak:      number(status, "VmHWM:", 0) * 1024,
	}
}
