package wire

import (
	"io"
	"net/http"
)

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// The starts of the server-sent events that MCP uses.
const (
	MessageEvent  = "event: message\ndata: "
	EndpointEvent = "event: endpoint\ndata: "
	// PrimingEvent has an id and no data. A client that has seen one reconnects when the stream drops.
	PrimingEvent = "id: 0\ndata: "
	// KeepAlive is a comment, which clients ignore and proxies count as traffic.
	KeepAlive = ": keep-alive"
)

// StartEvents sets the headers of an event stream.
func StartEvents(header http.Header) {
	header.Set("Content-Type", EventStream)
	header.Set("Cache-Control", "no-cache")
	header.Set("X-Accel-Buffering", "no")
}

// Frame is one message on one line, in parts so that a large shared part is never copied.
type Frame [3][]byte

// Len is the length of the message.
func (f Frame) Len() int { return len(f[0]) + len(f[1]) + len(f[2]) }

// Write writes the message between two delimiters.
func (f Frame) Write(w io.Writer, before, after string) error {
	if _, err := io.WriteString(w, before); err != nil {
		return err
	}
	for _, part := range f {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, after)
	return err
}

// WriteEvent writes one server-sent event.
func WriteEvent(w io.Writer, start string, data Frame) error { return data.Write(w, start, "\n\n") }
