package main

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

// binary is catflap, built once for these black-box tests.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "catflap-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "catflap.exe")
	output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// installation is a data folder, and the environment in which commands run on it.
type installation struct {
	t   *testing.T
	dir string
	env []string
}

func install(t *testing.T, env ...string) *installation {
	return &installation{t: t, dir: filepath.Join(t.TempDir(), "data"), env: env}
}

func (i *installation) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "CATFLAP_") || strings.HasPrefix(variable, "RNACOS_")
	})
	command.Env = slices.Concat(inherited, []string{"CATFLAP_DATA=" + i.dir}, i.env)
	return command
}

// try runs a command to its end, with stdin as its input.
func (i *installation) try(stdin string, args ...string) (stdout, stderr string, err error) {
	var out, log bytes.Buffer
	command := i.command(args...)
	command.Stdin = strings.NewReader(stdin)
	command.Stdout = &out
	command.Stderr = &log
	err = command.Run()
	return out.String(), log.String(), err
}

// run returns the output of a command that must succeed.
func (i *installation) run(args ...string) string {
	i.t.Helper()
	stdout, stderr, err := i.try("", args...)
	if err != nil {
		i.t.Fatalf("catflap %s: %v\n%s", strings.Join(args, " "), err, stderr)
	}
	return stdout
}

// fail checks that a command fails with a message that holds want.
func (i *installation) fail(want string, args ...string) {
	i.t.Helper()
	_, stderr, err := i.try("", args...)
	if err == nil || !strings.Contains(stderr, want) {
		i.t.Errorf("catflap %s: got %v and %q, want a failure with %q", strings.Join(args, " "), err, stderr, want)
	}
}

// file writes a temporary file and returns its path.
func (i *installation) file(name, content string) string {
	i.t.Helper()
	path := filepath.Join(i.t.TempDir(), name)
	apptest.Check(i.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (i *installation) apply(config string) string {
	i.t.Helper()
	return i.run("apply", i.file("catflap.yaml", config))
}

// process is a running catflap serve.
type process struct {
	*exec.Cmd
	URL    string
	exited chan struct{}
	// client is nil for the default one.
	client *http.Client

	mu     sync.Mutex
	output bytes.Buffer
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

// log is all that the process has printed.
func (p *process) log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// stop sends a signal and waits for the process to end.
func (p *process) stop(signal os.Signal) {
	if p.Process.Signal(signal) != nil {
		_ = p.Process.Kill()
	}
	<-p.exited
}

var listening = regexp.MustCompile(`listening on (https?://[^,]+),`)

// serve starts catflap serve on a free port, until the test ends.
func (i *installation) serve(args ...string) *process {
	i.t.Helper()
	p := &process{
		Cmd: i.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...), exited: make(chan struct{}),
	}
	p.Stdout, p.Stderr = p, p
	apptest.Check(i.t, p.Start())
	go func() {
		_ = p.Wait() // Tests that care read ProcessState.
		close(p.exited)
	}()
	i.t.Cleanup(func() { p.stop(os.Kill) })
	for {
		match := listening.FindStringSubmatch(p.log())
		if match != nil {
			p.URL = match[1]
			return p
		}
		select {
		case <-p.exited:
			i.t.Fatalf("catflap serve ended:\n%s", p.log())
		case <-time.After(5 * time.Millisecond):
		}
	}
}
