// Package pgtest runs a real PostgreSQL for tests, in a temporary folder on loopback.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

// Server is one PostgreSQL cluster.
type Server struct {
	programs, dir string
	port          int
	running       *exec.Cmd
	databases     atomic.Int64
}

// New creates a cluster and starts it.
func New() (*Server, error) {
	return create("initdb", "--no-sync", "--auth=trust", "--username=catflap", "--encoding=UTF8", "--locale=C")
}

// create has a program fill a new folder, and starts a cluster on it.
func create(program string, args ...string) (_ *Server, err error) {
	s := new(Server)
	s.programs, err = findPrograms()
	if err != nil {
		return nil, err
	}
	port, reservation, err := freeport.Reserve()
	if err != nil {
		return nil, err
	}
	s.port = int(port)
	defer reservation.Close()
	s.dir, err = os.MkdirTemp("", "catflap-postgres")
	if err != nil {
		return nil, err
	}
	fill, err := s.command(program, args...)
	if err == nil {
		if output, failure := fill.CombinedOutput(); failure != nil {
			err = fmt.Errorf("%s: %w\n%s", program, failure, output)
		}
	}
	if err = errors.Join(err, reservation.Close()); err == nil {
		err = s.Start()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Start runs a cluster until the test ends. Without PostgreSQL the test is skipped, or under CI fails.
func Start(t testing.TB) *Server {
	t.Helper()
	s, err := New()
	if Optional(err) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

var errAbsent = errors.New("PostgreSQL is not installed")

// Optional reports whether an error of New only means that tests on PostgreSQL are to be left out.
func Optional(err error) bool { return errors.Is(err, errAbsent) && os.Getenv("CI") != "true" }

func findPrograms() (string, error) {
	initdb, err := exec.LookPath("initdb")
	if err == nil {
		initdb, err = filepath.EvalSymlinks(initdb) // Not every program has a link on the path.
		return filepath.Dir(initdb), err
	}
	// Debian keeps the server's programs off the path.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errAbsent
}

func (s *Server) command(program string, args ...string) (*exec.Cmd, error) {
	command := exec.Command(filepath.Join(s.programs, program), append([]string{"-D", s.dir}, args...)...)
	command.Dir = s.dir
	return command, unprivileged(command, s.dir)
}

// Start starts a cluster that was stopped, and waits until it answers.
func (s *Server) Start() (err error) {
	s.running, err = s.command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(s.port), "-k", "",
		"-c", "fsync=off", "-c", "max_connections=300", "-c", "shared_buffers=32MB")
	if err == nil {
		err = s.running.Start()
	}
	if err != nil {
		s.running = nil
		return err
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if err = s.exec("SELECT 1"); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// Stop ends every connection and the server.
func (s *Server) Stop() {
	if s.running == nil {
		return
	}
	if s.running.Process.Signal(os.Interrupt) != nil {
		_ = s.running.Process.Kill()
	}
	_ = s.running.Wait()
	s.running = nil
}

// Close stops the cluster and removes it.
func (s *Server) Close() {
	s.Stop()
	_ = os.RemoveAll(s.dir)
}

// NewDatabase creates an empty database and returns its URL.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", s.databases.Add(1))
	if err := s.exec("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	return s.url(name)
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://catflap@127.0.0.1:%d/%s?sslmode=disable", s.port, database)
}

func (s *Server) exec(statement string) error {
	ctx := context.Background()
	session, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	defer session.Close(ctx)
	_, err = session.Exec(ctx, statement)
	return err
}
