package upstream

import (
	"bufio"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// grace is how long a child has to leave after its input closes, and again after SIGTERM.
const grace = time.Second

// inherited is all that a child sees of Catflap's environment, which holds Catflap's own secrets.
var inherited = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "TZ", "TMPDIR",
	"APPDATA", "LOCALAPPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "PATHEXT", "PROCESSOR_ARCHITECTURE",
	"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE",
}

func environment(own map[string]string) []string {
	variables := []string{} // A nil list would mean all of them.
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		variables = append(variables, name+"="+own[name])
	}
	return variables
}

// child is the stdio transport: a process, in a group with whatever it starts.
type child struct {
	connection            *connection
	group                 *group
	stdin, stdout, stderr *os.File
	// writing is held for the whole of a line.
	writing chan struct{}
	exited  chan struct{}
	reading sync.WaitGroup
}

func (conn *connection) spawn() error {
	config := &conn.upstream.config
	command := exec.Command(config.Command[0], config.Command[1:]...)
	command.Env = environment(conn.env)
	command.Dir = config.Dir
	c := &child{connection: conn, writing: make(chan struct{}, 1), exited: make(chan struct{})}

	// The pipes are ours and not exec's, whose Wait would close them with output still unread.
	var childEnds [3]*os.File
	var failures [3]error
	childEnds[0], c.stdin, failures[0] = os.Pipe()
	c.stdout, childEnds[1], failures[1] = os.Pipe()
	c.stderr, childEnds[2], failures[2] = os.Pipe()
	defer closeFiles(childEnds[:]...)
	err := errors.Join(failures[:]...)
	if err == nil {
		command.Stdin = childEnds[0]
		command.Stdout = childEnds[1]
		command.Stderr = childEnds[2]
		c.group, err = startGroup(command)
	}
	if err != nil {
		closeFiles(c.stdin, c.stdout, c.stderr)
		return model.Problemf("upstream.start_failed", "could not be started: %w", startProblem(err))
	}
	conn.transport = c

	drained := make(chan struct{})
	c.reading.Go(func() { conn.upstream.output.follow(c.stderr, &conn.scrubber) })
	c.reading.Go(func() {
		c.read()
		close(drained)
		if !waitFor(c.exited, grace) {
			conn.fail(model.Problemf("upstream.output_closed", "closed its output"))
		}
	})
	go func() {
		_ = command.Wait() // The state says how it ended.
		// A process that it started may hold the output open for ever.
		waitFor(drained, grace/4)
		conn.fail(model.Problemf("upstream.exited", "exited (%s)", command.ProcessState))
		close(c.exited)
	}()
	return nil
}

// startProblem makes the usual reasons why a program does not start translatable.
func startProblem(err error) error {
	if lookup, ok := errors.AsType[*exec.Error](err); ok && errors.Is(err, exec.ErrNotFound) {
		return model.Problemf("upstream.program_not_on_path",
			"exec: %q: executable file not found in $PATH", lookup.Name)
	}
	if start, ok := errors.AsType[*os.PathError](err); ok && start.Op == "fork/exec" && errors.Is(err, os.ErrNotExist) {
		return model.Problemf("upstream.program_missing", "fork/exec %s: no such file or directory", start.Path)
	}
	return err
}

func (c *child) read() {
	meter := c.connection.meter(c.connection.ctx, c.stdout, nil)
	defer meter.Release()
	in := bufio.NewReaderSize(meter, 64<<10)
	for {
		line, tooLarge, err := wire.ReadLine(in)
		if meter.End(len(line)) != nil {
			return
		}
		c.connection.receive(line, tooLarge, nil)
		meter.Release()
		if err != nil {
			return
		}
	}
}

func (c *child) send(ctx context.Context, message []byte, _ *call) error {
	select {
	case c.writing <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	// Half a line would corrupt the next, so the write goes on when its caller gives up.
	written := make(chan error, 1)
	go func() {
		_, err := c.stdin.Write(append(message, '\n'))
		<-c.writing
		written <- err
	}()
	select {
	case err := <-written:
		if err == nil {
			return nil
		}
		waitFor(c.exited, grace)
		c.connection.fail(model.Problemf("upstream.input_closed", "closed its input"))
		return &unsentError{context.Cause(c.connection.ctx), true}
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *child) close() {
	closeFiles(c.stdin)
	if !waitFor(c.exited, grace) {
		c.group.terminate()
		waitFor(c.exited, grace)
	}
	c.group.kill()
	<-c.exited
	c.group.release()
	// Its output is read to the end, unless a process that left the group holds the pipes.
	late := time.AfterFunc(grace, func() { closeFiles(c.stdout, c.stderr) })
	c.reading.Wait()
	late.Stop()
	closeFiles(c.stdout, c.stderr)
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // Pipes have nothing to flush, and a nil file only returns an error.
	}
}

func waitFor(event <-chan struct{}, limit time.Duration) bool {
	select {
	case <-event:
		return true
	case <-time.After(limit):
		return false
	}
}
