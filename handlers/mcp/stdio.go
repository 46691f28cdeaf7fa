package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// Stdio serves one server to one client, a message a line, with every scope that a key can have.
// It returns when the input has ended and every request is answered, or when ctx ends.
func (g *Gateway) Stdio(ctx context.Context, uniqueKey string, in io.Reader, out io.Writer) error {
	server := g.Catalog.Server(uniqueKey)
	if server == nil {
		return model.Missing("server", uniqueKey)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	output := &lines{w: bufio.NewWriter(out), inputEnded: make(chan struct{})}
	p := &peer{gateway: g, key: server.Owner(), door: model.DoorStdio, sessionID: model.NewID(), out: output}
	l, err := p.listen()
	if err != nil {
		return err
	}
	defer l.close()
	session := p.startSession(ctx)
	defer g.endSession(p.sessionKey())

	var readErr error
	go func() {
		defer close(output.inputEnded)
		readErr = session.readLines(bufio.NewReaderSize(in, 64<<10))
	}()
	l.run(ctx, session.notify)
	select {
	case <-output.inputEnded:
		err = readErr
	default:
		cancel()
		if g.current(session.credential) == nil {
			err = model.Missing("server", uniqueKey)
		}
	}
	session.drain()
	return err
}

func (s *streamSession) readLines(in *bufio.Reader) error {
	for {
		line, tooLarge, err := wire.ReadLine(in)
		var failure *wire.Error
		if tooLarge {
			failure = wire.ErrTooLarge
		} else if len(bytes.TrimSpace(line)) > 0 {
			failure = s.receive(body{bytes: line}, nil)
		}
		if failure != nil {
			// The input ends too when the client has gone.
			_ = s.out.send(wire.Frame{wire.AppendError(nil, nil, failure)})
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// lines is the sender of stdio.
type lines struct {
	inputEnded chan struct{}

	mu sync.Mutex
	w  *bufio.Writer
}

func (l *lines) send(message wire.Frame) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if message.Write(l.w, "", "\n") != nil || l.w.Flush() != nil {
		return errStreamEnded
	}
	return nil
}

func (l *lines) keepAlive() error      { return nil }
func (l *lines) done() <-chan struct{} { return l.inputEnded }
