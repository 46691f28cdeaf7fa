package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

// lab is what every suite works with: the settings, the binary, a scratch folder and the processes started.
type lab struct {
	pace
	results
	ctx    context.Context
	only   string
	binary string
	dir    string
	// api is the address of the HTTP API behind every gateway, and secureAPI that of the same over TLS.
	api, secureAPI string
	// running has a function that stops each process.
	running []func()
	// filled are the folders of shared data, by name.
	filled map[string]string
	// sections are the suites whose figures go into the page.
	sections []string
	// launcher, while set, goes before every command.
	launcher []string
}

func (l *lab) open(ctx context.Context) (err error) {
	l.ctx = ctx
	l.filled = map[string]string{}
	l.dir, err = os.MkdirTemp("", "catflap-bench-")
	if err != nil {
		return err
	}
	if l.binary == "" {
		l.binary = filepath.Join(l.dir, "catflap.exe") // Windows needs the suffix, and the rest ignore it.
		build := exec.CommandContext(ctx, "go", "build", "-C", "../..", "-trimpath", "-o", l.binary, "./cmd/catflap")
		build.Env = append(os.Environ(), "CGO_ENABLED=0") // As releases are built.
		if err := finish(build); err != nil {
			return err
		}
	}
	api, err := l.startRole("api", nil)
	if err != nil {
		return err
	}
	secure, err := l.startRole("secure-api", nil, l.certificateFile())
	l.api = api.address
	l.secureAPI = secure.address
	return err
}

func (l *lab) certificateFile() string { return filepath.Join(l.dir, "api.pem") }

func (l *lab) close() {
	l.stopAfter(0)
	_ = os.RemoveAll(l.dir)
}

// stopAfter ends every process but the first n started.
func (l *lab) stopAfter(n int) {
	for _, stop := range slices.Backward(l.running[n:]) {
		stop()
	}
	l.running = l.running[:n]
}

// command runs a program with none of the user's Catflap or Go runtime settings, so that defaults are measured.
func (l *lab) command(program string, args ...string) *exec.Cmd {
	line := slices.Concat(l.launcher, []string{program}, args)
	cmd := exec.CommandContext(l.ctx, line[0], line[1:]...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return slices.ContainsFunc([]string{"CATFLAP_", "RNACOS_", "GOGC=", "GOMEMLIMIT="}, func(prefix string) bool {
			return strings.HasPrefix(setting, prefix)
		})
	})
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+l.certificateFile())
	return cmd
}

func finish(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// server is a running process under measurement.
type server struct {
	process *process.Process
	address string
}

// start runs cmd and, if address is not empty, waits until it listens there.
func (l *lab) start(cmd *exec.Cmd, address string) (server, error) {
	logged, err := os.CreateTemp(l.dir, "log")
	if err != nil {
		return server{}, err
	}
	defer func() { _ = logged.Close() }()
	cmd.Stderr = logged
	if err := cmd.Start(); err != nil {
		return server{}, err
	}
	l.running = append(l.running, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for deadline := time.Now().Add(2 * patience); address != "" && !listening(address); {
		time.Sleep(2 * time.Millisecond)
		if time.Now().After(deadline) || l.ctx.Err() != nil {
			output, err := os.ReadFile(logged.Name())
			return server{}, errors.Join(fmt.Errorf("%s did not start listening\n%s", cmd, output), err)
		}
	}
	started, err := process.NewProcess(int32(cmd.Process.Pid))
	return server{started, address}, err
}

func (l *lab) startRole(role string, env []string, args ...string) (server, error) {
	self, err := os.Executable()
	if err != nil {
		return server{}, err
	}
	address, err := freeport.Address()
	if err != nil {
		return server{}, err
	}
	cmd := l.command(self, append([]string{role, address}, args...)...)
	cmd.Env = append(cmd.Env, env...)
	return l.start(cmd, address)
}

func listening(address string) bool {
	conn, err := net.Dial("tcp", address)
	return err == nil && conn.Close() == nil
}
