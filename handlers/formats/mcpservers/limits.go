package mcpservers

import (
	"slices"

	"github.com/catflap/catflap/db/model"
)

// Codex's spelling, Gemini CLI's, and that of the clients that only deny.
var (
	includeFields = []string{"enabled_tools", "includeTools"}
	excludeFields = []string{"disabled_tools", "excludeTools", "disabledTools"}
)

// Binding is the entry of a server that offers what the client was allowed to use.
func (s *Server) Binding() model.Binding {
	return model.Binding{Upstream: s.Name, Include: s.Include, Exclude: s.Exclude}
}

// IsLimited reports whether the client withheld some of the tools.
func (s *Server) IsLimited() bool { return len(s.Include)+len(s.Exclude) > 0 }

func (e *entry) readToolLimits() {
	hasInclude := e.fields.Raw(includeFields...).Kind() == '['
	e.Include = e.toolNames(includeFields)
	e.Exclude = e.toolNames(excludeFields)
	if hasInclude && len(e.Include) == 0 { // There an empty list allows nothing, and here everything.
		e.Exclude = model.Globs{"*"}
	}
}

// toolNames refuses the server for a name that would be read as a pattern here, and so choose other tools.
func (e *entry) toolNames(fields []string) (names model.Globs) {
	for _, field := range fields {
		listed := model.Globs(e.fields.Texts(field))
		if listed.Check(field) != nil || slices.ContainsFunc(listed, model.IsGlob) {
			e.refuse("mcpservers.bad_tool_names", "its %s should be a list of tool names, without wildcards", field)
		}
		names = append(names, listed...)
	}
	e.fields.Delete(fields...)
	return names
}
