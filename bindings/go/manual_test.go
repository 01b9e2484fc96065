package jobcond_test

import (
	"bytes"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A manual is the folder that has README.md, docs and the code that their fragments are cut from.
type manual string

const todays manual = repository

// released is the last release's manual, in which .ci/released-manual has emptied the blocks to skip.
func released(t *testing.T) manual {
	folder := os.Getenv("JOBCOND_RELEASED")
	if folder == "" {
		t.Skip("JOBCOND_RELEASED names no folder")
	}
	return manual(folder)
}

func (m manual) read(path string) string {
	return string(read(string(m), path))
}

func (m manual) blocks(page, language string) (found []string) {
	for _, rest := range strings.Split(m.read(page), "```"+language+"\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		found = append(found, block)
	}
	return found
}

func (m manual) program() string {
	return m.blocks("docs/go.md", "go")[0]
}

func (m manual) fragments() []string {
	return append(m.blocks("README.md", "go"), m.blocks("docs/go.md", "go")[1:]...)
}

func words(code string) string {
	return strings.Join(strings.Fields(code), " ")
}

// A fragment is tested by being part of an Example or of a host.
func TestTheManualsFragmentsAreFromTestedCode(t *testing.T) {
	tested := words(string(read("example_test.go")) + string(read("../hosts/katib/status.go")) + string(read("../hosts/finished/reconciler.go")))
	for _, fragment := range todays.fragments() {
		if !strings.Contains(tested, words(fragment)) {
			t.Errorf("no test has:\n%s", fragment)
		}
	}
}

// The fragments that are cut from a host need its modules, so .ci/released-manual runs those.
func TestTheReleasedManualsFragmentsRun(t *testing.T) {
	release := released(t)
	files := token.NewFileSet()
	source := must(parser.ParseFile(files, "", release.read("bindings/go/example_test.go"), parser.ParseComments))
	ran := 0
	for _, example := range doc.Examples(source) {
		var code bytes.Buffer
		must(0, format.Node(&code, files, example.Play))
		isCutFromIt := func(fragment string) bool {
			return words(fragment) != "" && strings.Contains(words(code.String()), words(fragment))
		}
		if !slices.ContainsFunc(release.fragments(), isCutFromIt) {
			continue
		}
		ran++
		t.Run("Example"+example.Name, func(t *testing.T) {
			folder := t.TempDir()
			main, app := filepath.Join(folder, "main.go"), filepath.Join(folder, "app")
			must(0, os.WriteFile(main, code.Bytes(), 0o600))
			if output, err := exec.Command("go", "build", "-o", app, main).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			program := exec.Command(app)
			program.Dir = filepath.Join(string(release), "bindings/go")
			if got, err := program.CombinedOutput(); err != nil || string(got) != example.Output {
				t.Errorf("got %q, %v, want %q", got, err, example.Output)
			}
		})
	}
	if ran == 0 {
		t.Error("no Example has a fragment")
	}
}

func TestTheReleasedManualsProgramRuns(t *testing.T) {
	release := released(t)
	if words(release.program()) == "" {
		t.Skip("its block is skipped")
	}
	release.runProgram(t)
}

// runProgram builds the program by the manual's steps, checks what it prints, and gives the trace of its start.
func (m manual) runProgram(t *testing.T) string {
	folder := t.TempDir()
	must(0, os.WriteFile(filepath.Join(folder, "main.go"), []byte(m.program()), 0o600))
	steps := strings.ReplaceAll(m.blocks("docs/go.md", "sh")[0], "CLONE", must(filepath.Abs(repository)))
	build := exec.Command("/bin/sh", "-ec", "go mod init example.com/app\n"+steps+"go mod vendor\ngo build")
	build.Dir = folder
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "PATH="+filepath.Dir(must(exec.LookPath("go"))))
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	var trace bytes.Buffer
	program := exec.Command(filepath.Join(folder, "app"))
	program.Env, program.Stderr = []string{"GODEBUG=inittrace=1"}, &trace
	program.Stdin = strings.NewReader(m.read("examples/failed-job.json"))
	if got, want := string(must(program.Output())), m.blocks("docs/go.md", "text")[0]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	return trace.String()
}

func TestTheManualsProgramRunsOutsideTheCheckoutWithOnlyGo(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	trace := todays.runProgram(t)

	allocated := 0
	for _, match := range regexp.MustCompile(`clock, (\d+) bytes`).FindAllStringSubmatch(trace, -1) {
		allocated += must(strconv.Atoi(match[1]))
	}
	if allocated == 0 || allocated > 256<<10 {
		t.Errorf("before main, the program allocated %d bytes:\n%s", allocated, trace)
	}
}
