// Package wire reads and writes JSON-RPC messages, protocol revisions and server-sent events.
package wire

import "github.com/go-json-experiment/json/jsontext"

// MaxDepth is how deeply JSON may nest.
const MaxDepth = 128

// Error is a JSON-RPC error. One that a tool returns reaches the client unchanged.
type Error struct {
	Code    int            `json:"code"`
	Message string         `json:"message"`
	Data    jsontext.Value `json:"data,omitzero"`
}

func (e *Error) Error() string { return e.Message }
