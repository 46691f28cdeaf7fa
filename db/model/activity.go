package model

import "time"

// Door is the way by which a call came in.
type Door string

const (
	DoorHTTP    Door = "http"
	DoorSSE     Door = "sse"
	DoorStdio   Door = "stdio"
	DoorConsole Door = "console"
	DoorCLI     Door = "cli"
	DoorAPI     Door = "api"
	// DoorSystem is Catflap acting by itself: first run, scheduled jobs.
	DoorSystem Door = "system"
)

// Outcomes of a call beside the error codes.
const (
	OutcomeOK Code = "ok"
	// OutcomeToolError is a result that the tool itself marked as an error.
	OutcomeToolError Code = "tool_error"
)

// Call is one row of the call log: a call or a refusal.
type Call struct {
	ID        int64  `json:"id"`
	At        Time   `json:"at"`
	Namespace string `json:"namespace"`
	Server    string `json:"server"`
	Tool      string `json:"tool"`
	Actor     string `json:"actor"`
	// UserID is set where Actor is a person. Unlike their name, it is never used again.
	UserID  string `json:"userId,omitzero"`
	Door    Door   `json:"door"`
	Outcome Code   `json:"outcome"`
	Message string `json:"message,omitzero"`
	Micros  int64  `json:"micros"`
	// ReturnedBytes is the size of the result, and SentBytes its size once shaped. Only their totals are kept.
	ReturnedBytes, SentBytes int64 `json:"-"`
	// Reason is the first line of Message, for translation. It is nil where there is none.
	Reason *Phrase `json:"-"`
	// HasArguments tells a list, which holds no bodies, that Arguments were kept.
	HasArguments bool `json:"-"`
	// Arguments and Result are kept, masked and cut short, only where the server opts in.
	Arguments string `json:"arguments,omitzero"`
	Result    string `json:"result,omitzero"`
}

// IsToolCall reports whether someone asked a server for a tool. Only such calls are charted.
func (c *Call) IsToolCall() bool { return c.Server != "" && c.Tool != "" && c.Door != DoorSystem }

// Elapsed is how long the call took.
func (c *Call) Elapsed() time.Duration { return time.Duration(c.Micros) * time.Microsecond }
