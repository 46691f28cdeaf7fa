//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// unprivileged hands a command and its folder to another user when this one is root, whom PostgreSQL refuses.
func unprivileged(command *exec.Cmd, dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(dir, nobody, nobody)
}
