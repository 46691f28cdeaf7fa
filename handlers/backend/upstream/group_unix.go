//go:build unix

package upstream

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// guardScript ends its process group when its input closes, which the kernel sees to even if
// Catflap is killed. Linux's parent-death signal would reach the child alone, and not what it forked.
const guardScript = `trap '' HUP INT TERM; read line; kill -s KILL 0`

// group is a process group, led by a shell that guards it.
type group struct {
	id    int
	child *os.Process
	// guard is nil on a system without a shell, where the child leads the group.
	guard      *exec.Cmd
	guardInput io.Closer
}

func startGroup(command *exec.Cmd) (*group, error) {
	g := &group{}
	guard := exec.Command("/bin/sh", "-c", guardScript, "catflap-guard")
	guard.Env = []string{}
	guard.Dir = "/"
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	guardInput, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err == nil {
		g.id = guard.Process.Pid
		g.guard = guard
		g.guardInput = guardInput
	} else if !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}

	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := command.Start(); err != nil {
		g.releaseGuard()
		return nil, err
	}
	g.child = command.Process
	if g.guard == nil {
		g.id = g.child.Pid
	}
	return g, nil
}

func (g *group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }

func (g *group) kill() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL) // It fails only when nobody is left.
	_ = g.child.Kill()                       // The child may have left the group.
}

// release is called after kill. When Catflap is process 1, as in a container, it inherits the
// group's orphans and must reap them.
func (g *group) release() {
	g.releaseGuard()
	if os.Getpid() != 1 {
		return
	}
	for {
		if _, err := syscall.Wait4(-g.id, nil, 0, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

func (g *group) releaseGuard() {
	if g.guard != nil {
		_ = g.guardInput.Close()
		_ = g.guard.Wait() // It always ends by a signal.
	}
}
