package jobcond_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func blocks(page, language string) (found []string) {
	for _, rest := range strings.Split(string(read(repository, page)), "```"+language+"\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		found = append(found, block)
	}
	return found
}

// A fragment is tested by being part of an Example or of a host.
func TestTheManualsFragmentsAreFromTestedCode(t *testing.T) {
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	tested := words(string(read("example_test.go")) + string(read("../hosts/katib/status.go")) + string(read("../hosts/finished/reconciler.go")))
	for _, fragment := range append(blocks("README.md", "go"), blocks("docs/go.md", "go")[1:]...) {
		if !strings.Contains(tested, words(fragment)) {
			t.Errorf("no test has:\n%s", fragment)
		}
	}
}

func TestTheManualsProgramRunsOutsideTheCheckoutWithOnlyGo(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	folder := t.TempDir()
	must(0, os.WriteFile(filepath.Join(folder, "main.go"), []byte(blocks("docs/go.md", "go")[0]), 0o600))
	steps := strings.ReplaceAll(blocks("docs/go.md", "sh")[0], "CLONE", must(filepath.Abs(repository)))
	build := exec.Command("/bin/sh", "-ec", "go mod init example.com/app\n"+steps+"go mod vendor\ngo build")
	build.Dir = folder
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "PATH="+filepath.Dir(must(exec.LookPath("go"))))
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	var trace bytes.Buffer
	program := exec.Command(filepath.Join(folder, "app"))
	program.Env, program.Stdin, program.Stderr = []string{"GODEBUG=inittrace=1"}, bytes.NewReader(failedJob), &trace
	if got, want := string(must(program.Output())), blocks("docs/go.md", "text")[0]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	allocated := 0
	for _, match := range regexp.MustCompile(`clock, (\d+) bytes`).FindAllStringSubmatch(trace.String(), -1) {
		allocated += must(strconv.Atoi(match[1]))
	}
	if allocated == 0 || allocated > 256<<10 {
		t.Errorf("before main, the program allocated %d bytes:\n%s", allocated, &trace)
	}
}
