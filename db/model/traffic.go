package model

import "time"

// Stand-ins for names in charts and metrics, whose number of labels must stay bounded.
const (
	// UnknownLabel replaces a tool name that the caller made up, or never got to give.
	UnknownLabel = "(unknown)"
	// OtherLabel replaces every name once there are too many.
	OtherLabel = "(other)"
)

// Series names what a chart line or a metric counts.
type Series struct{ Namespace, Server, Tool string }

// Series returns the series that the call counts towards.
func (c *Call) Series() Series {
	if c.Outcome == UnknownTool || c.Tool == "" {
		return Series{c.Namespace, c.Server, UnknownLabel}
	}
	return Series{c.Namespace, c.Server, c.Tool}
}

// Overflow is the series that takes this one's calls once there are too many.
func (s Series) Overflow() Series { return Series{s.Namespace, OtherLabel, OtherLabel} }

// Period is the time from Since up to, but not including, Until. A zero end is open.
type Period struct {
	Since Time `json:"since,omitzero" doc:"Only from this time on (RFC 3339, or a date)."`
	Until Time `json:"until,omitzero" doc:"Only before this time."`
}

// Truncate rounds the Time down to a multiple of step.
func (t Time) Truncate(step time.Duration) Time { return t - t%Time(step.Milliseconds()) }

// RoundUp rounds the Time up to a multiple of step.
func (t Time) RoundUp(step time.Duration) Time { return (t - 1).Add(step).Truncate(step) }

// MinuteTotalsKept is how long calls stay summed by the minute.
const MinuteTotalsKept = 26 * time.Hour

// FinestSpan is the shortest span by which the calls of a time are still summed.
func FinestSpan(at, now Time) time.Duration {
	if at.Truncate(time.Minute) < now.Add(-MinuteTotalsKept) {
		return time.Hour
	}
	return time.Minute
}

// StartOfLast is where a period of at most that length starts, if it ends now. It is on the edge of a
// stored total, so that a chart and a list of the period hold the same calls at little cost.
func StartOfLast(length time.Duration, now Time) Time {
	start := now.Add(-length)
	return start.RoundUp(FinestSpan(start, now))
}

// Cursor selects a page of a log: the newest entries below Before, or the oldest above After.
type Cursor struct {
	Before int64 `json:"before,omitzero" jsonschema:"minimum=0" doc:"Entries older than this id: pass a page's older."`
	After  int64 `json:"after,omitzero" jsonschema:"minimum=0" doc:"Entries newer than this id: pass a page's newer, or its first id to follow the log."`
	Limit  int   `json:"limit,omitzero" jsonschema:"minimum=1,maximum=1000,default=50" doc:"Most entries to return."`
}

// Neighbours are the cursors of the pages on either side. Zero means that there is none.
type Neighbours struct {
	Older int64 `json:"older,omitzero"`
	Newer int64 `json:"newer,omitzero"`
}

// LogFilter is what the call log and the audit trail can both be narrowed by. Empty matches all.
type LogFilter struct {
	Server string `json:"server,omitzero" doc:"Unique key of the server that was used or, in the audit trail, changed."`
	Actor  string `json:"actor,omitzero" doc:"Who acted, such as key:ci, user:admin or cli."`
	// User is a user's id by the time that the database sees it.
	User string `json:"user,omitzero" doc:"Only this person: a user's name, or the id of one, who may have been deleted."`
	Door Door   `json:"door,omitzero" jsonschema:"enum=http,enum=sse,enum=stdio,enum=console,enum=cli,enum=api,enum=system" doc:"The way that it came in."`
	Period
	// Hidden are built-in operations to leave out.
	Hidden []string `json:"-"`
}

// AnyFailure, as a filter's outcome, matches every outcome but ok.
const AnyFailure Code = "failed"

// CallKind tells tool calls from the other rows of the call log.
type CallKind string

const (
	// ToolCalls are those that Call.IsToolCall admits.
	ToolCalls CallKind = "tool"
	// OtherCalls are sign-ins, edits in the console, wrong keys and the like.
	OtherCalls CallKind = "other"
)

// CallFilter narrows the call log.
type CallFilter struct {
	LogFilter
	Tool    string   `json:"tool,omitzero" doc:"Exact name of the tool."`
	Outcome Code     `json:"outcome,omitzero" jsonschema:"enum=ok,enum=failed,enum=tool_error,enum=backend_error,enum=timeout,enum=cancelled,enum=invalid_input,enum=unknown_tool,enum=permission_denied,enum=tool_disabled,enum=confirmation_required,enum=rate_limited,enum=not_found,enum=conflict,enum=save_failed,enum=internal_error" doc:"How the call ended; failed matches all but ok."`
	Kind    CallKind `json:"kind,omitzero" jsonschema:"enum=tool,enum=other" doc:"Only calls of a server's tools, which are what the figures count, or only the rest."`
	// EveryServer takes the calls through the servers of all namespaces, in place of those in one.
	EveryServer bool `json:"-"`
}

// AuditFilter narrows the audit trail.
type AuditFilter struct {
	LogFilter
	Operation string `json:"operation,omitzero" doc:"Exact name of the operation."`
	Subject   string `json:"subject,omitzero" doc:"Id or name of what was changed. A server's finds its tools, switches and keys too."`
	// WithHost adds the entries of HostNamespace, and WithNames lets Subject be the name of an agent's record.
	WithHost, WithNames bool `json:"-"`
}

// Retention bounds the call log. The oldest calls go when either limit is passed.
type Retention struct {
	Days int64 `json:"days,omitzero" jsonschema:"minimum=1,maximum=3650" doc:"How many days to keep calls for."`
	MiB  int64 `json:"mib,omitzero" jsonschema:"minimum=1,maximum=1048576" doc:"How large the log may grow, in MiB."`
}
