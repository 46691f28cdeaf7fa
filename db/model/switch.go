package model

import "cmp"

// Switch is an administrator's rule for the tools that a pattern matches, now or later. A server's
// switches apply in order. Its last field is not called confirm, because that argument confirms a call.
type Switch struct {
	Tool         string `json:"tool" jsonschema:"required,minLength=1" doc:"A tool's name, a glob, or SOURCE/NAME. It also covers tools that appear later."`
	Enabled      *bool  `json:"enabled,omitzero" doc:"Whether clients can see and call the tool."`
	NeedsConfirm *bool  `json:"needsConfirm,omitzero" doc:"Whether the tool runs only with confirm: true."`
}

// IsEmpty reports whether the switch sets nothing.
func (s Switch) IsEmpty() bool { return s.Enabled == nil && s.NeedsConfirm == nil }

// Prefixes lists, by PrefixOwner, the prefixes that a server has given to tools. Denials and
// switches that were written against one keep holding after it changes.
type Prefixes map[string][]string

// PrefixOwner is the entry's key in Prefixes: an upstream's name, or an HTTP tool's original name and
// route, since tools of several documents share a group.
func (b *Binding) PrefixOwner() string {
	if b.RouteRule == nil {
		return b.Upstream
	}
	return cmp.Or(b.OriginalName, b.ToolName) + " " + b.RouteRule.Method + " " + b.RouteRule.URL
}
