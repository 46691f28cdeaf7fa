//go:build unix

package backend

import (
	"errors"
	"net"
	"syscall"
	"time"
)

// probe tells whether an idle socket has been closed or written to by its peer.
type probe struct {
	raw    syscall.RawConn
	read   func(fd uintptr)
	buffer [1]byte
	err    error
}

func (p *probe) watch(socket *net.TCPConn) (err error) {
	p.read = func(fd uintptr) { _, p.err = syscall.Read(int(fd), p.buffer[:]) }
	p.raw, err = socket.SyscallConn()
	return err
}

func (p *probe) quiet(time.Time) bool {
	return p.raw.Control(p.read) == nil && errors.Is(p.err, syscall.EAGAIN)
}
