// Package rnacostest runs a real r-nacos on loopback and sets it up through its own API.
// It needs no testing.T, so that the benchmark can use it too.
package rnacostest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

// ProgramVariable names the binary, which `cargo install rnacos --version 0.8.5 --locked` builds.
const ProgramVariable = "CATFLAP_RNACOS"

// The administrator, for the console and the open API.
const (
	User     = "admin"
	Password = "an r-nacos p&ssword"
)

const (
	startTimeout  = time.Minute
	startAttempts = 10
)

// errPanicked is a race in 0.8.5's first start, after which the process stays up and can store nothing.
var errPanicked = errors.New("r-nacos panicked while starting")

// panicWatch reads a Rust program's standard error.
type panicWatch struct {
	tail []byte
	seen atomic.Bool
}

func (w *panicWatch) Write(text []byte) (int, error) {
	const sign = "panicked"
	w.tail = append(w.tail, text...)
	if bytes.Contains(w.tail, []byte(sign)) {
		w.seen.Store(true)
	}
	w.tail = w.tail[max(len(w.tail)-len(sign), 0):]
	return len(text), nil
}

// Options say how to run it.
type Options struct {
	// Program is the binary, and Dir a folder for its data.
	Program, Dir string
	// Env has further variables, such as RNACOS_ENABLE_OPEN_API_AUTH=true. They win over the usual ones.
	Env []string
	// Log receives its log, if set.
	Log io.Writer
}

// RNacos is a running r-nacos.
type RNacos struct {
	// URL serves the open API and MCP. Neither has a trailing slash.
	URL, ConsoleURL string
	// AccessToken lets a request into the open API when that needs a sign-in.
	AccessToken string
	// Command is its process.
	Command *exec.Cmd

	consoleToken string
	panics       panicWatch
	kill         context.CancelFunc
	exited       chan struct{}
}

// Start returns once it has signed in. The process ends with ctx, or at Stop.
func Start(ctx context.Context, options Options) (*RNacos, error) {
	for attempt := 1; ; attempt++ {
		r, err := startOnce(ctx, options)
		if !errors.Is(err, errPanicked) || attempt == startAttempts {
			return r, err
		}
	}
}

func startOnce(ctx context.Context, options Options) (*RNacos, error) {
	ports, err := freeport.Find(3)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(options.Dir, "rnacos-")
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(ctx)
	r := &RNacos{
		URL:        "http://" + ports[0].Address(),
		ConsoleURL: "http://" + ports[1].Address(),
		Command:    exec.CommandContext(ctx, options.Program),
		kill:       kill,
		exited:     make(chan struct{}),
	}
	r.Command.Dir = dir
	r.Command.Stderr = io.MultiWriter(&r.panics, cmp.Or(options.Log, io.Discard))
	// It inherits no variable, so that no proxy or setting of the caller's applies.
	r.Command.Env = append([]string{
		"RNACOS_SDK_HOST=127.0.0.1",
		"RNACOS_CONSOLE_HOST=127.0.0.1",
		"RNACOS_HTTP_PORT=" + ports[0].String(),
		"RNACOS_HTTP_CONSOLE_PORT=" + ports[1].String(),
		"RNACOS_GRPC_PORT=" + ports[2].String(),
		"RNACOS_DATA_DIR=" + dir,
		"RNACOS_INIT_ADMIN_USERNAME=" + User,
		"RNACOS_INIT_ADMIN_PASSWORD=" + Password,
		"RNACOS_CONSOLE_ENABLE_CAPTCHA=false",
		// Signing in is tried again and again until it has made its first user.
		"RNACOS_CONSOLE_LOGIN_ONE_HOUR_LIMIT=1000",
		"RUST_LOG=error",
	}, options.Env...)
	if err := r.Command.Start(); err != nil {
		kill()
		return nil, err
	}
	go func() {
		_ = r.Command.Wait() // It never ends well: Stop kills it.
		close(r.exited)
	}()
	if err := r.awaitSignIn(ctx); err != nil {
		r.Stop()
		return nil, err
	}
	return r, nil
}

// Stop ends the process and waits for it.
func (r *RNacos) Stop() {
	r.kill()
	<-r.exited
	http.DefaultClient.CloseIdleConnections()
}

func (r *RNacos) awaitSignIn(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := r.signIn(ctx)
		if r.panics.seen.Load() {
			return errPanicked
		}
		if err == nil {
			return nil
		}
		select {
		case <-r.exited:
			return errors.New("r-nacos ended while starting: " + r.Command.ProcessState.String())
		case <-ctx.Done():
			return fmt.Errorf("r-nacos did not start: %w", err)
		case <-time.After(100 * time.Millisecond):
		}
	}
}
