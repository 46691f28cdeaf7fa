//go:build !unix

package backend

import (
	"errors"
	"net"
	"os"
	"time"
)

// probe tells whether an idle socket has been closed or written to by its peer.
type probe struct{ socket *net.TCPConn }

func (p *probe) watch(socket *net.TCPConn) error {
	p.socket = socket
	return nil
}

// quiet has no read that returns at once, so it spares connections in constant use the wait.
func (p *probe) quiet(idleSince time.Time) bool {
	if time.Since(idleSince) < 10*time.Millisecond {
		return true
	}
	if p.socket.SetReadDeadline(time.Now().Add(time.Millisecond)) != nil {
		return false
	}
	_, err := p.socket.Read(make([]byte, 1))
	return errors.Is(err, os.ErrDeadlineExceeded)
}
