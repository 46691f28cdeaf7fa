package catalog

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/portable"
	"github.com/catflap/catflap/handlers/op"
)

// nameWarnings reports the names that make clients refuse a whole list. They are not mended, because
// callers know a tool by its name. Claude Code leaves the least room: it lists a tool as mcp__SERVER__NAME.
func nameWarnings(uniqueKey string, tools []*op.Info) (warnings []model.Phrase) {
	room := max(maxToolName-len("mcp__"+uniqueKey+"__"), 0)
	var long, refused []string
	for _, tool := range tools {
		if len(tool.Name) > room {
			long = append(long, tool.Name)
		} else if !portable.AcceptedName(tool.Name) {
			refused = append(refused, tool.Name)
		}
	}
	if len(long) > 0 {
		warnings = append(warnings, model.Phrasef("catalog.names_too_long",
			"%d of the tool names are over %d characters, such as %s; a client that puts the server's name "+
				"before each may refuse the whole list, so shorten them with overrides",
			len(long), room, long[0]))
	}
	if len(refused) > 0 {
		warnings = append(warnings, model.Phrasef("catalog.names_refused",
			"%d of the tool names have characters other than letters, digits, _, . and -, such as %s; "+
				"some clients refuse the whole list, so rename them with overrides",
			len(refused), refused[0]))
	}
	return warnings
}
