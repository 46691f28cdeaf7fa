package upstream

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/wire"
)

// payer is whose share of memory a connection's own stream is read under. Its zero value is ready.
type payer struct {
	mu     sync.Mutex
	sole   model.Principal
	shared bool
}

// add notes a principal that uses the connection.
func (p *payer) add(who model.Principal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shared = p.shared || (p.sole != "" && p.sole != who)
	p.sole = who
}

// payerFor is the principal that pays while a message is read. via is the call on whose own stream it
// comes, or nil. Where several share a stream the upstream pays, so that none of them can stall it.
func (conn *connection) payerFor(via *call) model.Principal {
	if via != nil && via.memory != nil {
		return via.memory.Principal
	}
	conn.payer.mu.Lock()
	defer conn.payer.mu.Unlock()
	if conn.payer.shared || conn.payer.sole == "" {
		return model.Principal("upstream:" + conn.upstream.config.Name)
	}
	return conn.payer.sole
}

func (conn *connection) meter(ctx context.Context, source io.Reader, via *call) *budget.Meter {
	return budget.NewMeter(ctx, source, func() model.Principal { return conn.payerFor(via) })
}

// respond finishes a call with its response, whose memory the call now holds.
func (conn *connection) respond(c *call, response *wire.Message, size int, via *call) {
	switch {
	case c == nil || c.memory == nil || size <= budget.Small:
	case conn.payerFor(via) == c.memory.Principal:
		c.memory.Inherit(size)
	case !c.memory.Hold(size):
		conn.finish(c, nil, budget.ErrNoRoom)
		return
	}
	conn.finish(c, response, nil)
}

// queued is a notification that waits for a call's client.
type queued struct {
	*wire.Message
	size int
}

// enqueue drops a notification that has no room, and progress first. The caller holds the connection's mutex.
func (c *call) enqueue(m *wire.Message) {
	add := c.queue.Add
	if m.Method == "notifications/progress" {
		add = c.queue.AddSpare
	}
	size := len(m.Params.Raw)
	if len(c.backlog) < maxBacklog && c.response == nil && add(size) {
		c.backlog = append(c.backlog, queued{m, size})
	}
}

// readMessage reads a body that is one message, and returns one byte more than the limit of one that is
// too large. The caller releases the meter.
func readMessage(meter *budget.Meter) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(meter, wire.MaxRequest+1))
	if err != nil || meter.End(len(body)) != nil {
		return nil, errCutShort
	}
	return body, nil
}

// readRefusal reads as much of a failure's body as is worth keeping.
func readRefusal(response *http.Response) []byte {
	const limit = 128 << 10
	body, _ := io.ReadAll(io.LimitReader(response.Body, limit)) // The status alone will do.
	return body
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 16<<10) }}

// eachEvent reads a stream until it ends or visit returns false.
func eachEvent(meter *budget.Meter, visit func(wire.Event) bool) {
	in := readers.Get().(*bufio.Reader)
	defer readers.Put(in)
	in.Reset(meter)
	defer in.Reset(nil)
	defer meter.Release()
	for {
		event, err := wire.ReadEvent(in)
		if err != nil || meter.End(len(event.Data)) != nil || !visit(event) {
			return
		}
		meter.Release()
	}
}
