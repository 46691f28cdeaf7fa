package web

import (
	"cmp"
	"slices"

	"github.com/catflap/catflap/handlers/imports"
)

// maxImportRows keeps the report of a large import within what a browser lays out quickly.
const maxImportRows = 1000

var importTones = map[imports.Action]Tone{
	imports.Created: Good, imports.Changed: Info, imports.Unchanged: Neutral, imports.Skipped: Warn,
	imports.Noted: Info,
}

// importRows puts first what a person must see: what they can choose, then what is left out or overwritten.
// So the rows that have a choice are numbered from 0, as their fields must be.
func importRows(report *imports.Report) []imports.Change {
	rank := func(change imports.Change) int {
		return slices.Index([]bool{
			change.Namesake != nil, change.Action == imports.Skipped, change.Action == imports.Changed,
			change.Reason != "", change.Action == imports.Created, true,
		}, true)
	}
	// A report may have very many lines, so no more of a rank are kept than could be shown.
	var rows []imports.Change
	kept := map[int]int{}
	for _, change := range report.Changes {
		if kept[rank(change)] < maxImportRows {
			kept[rank(change)]++
			rows = append(rows, change)
		}
	}
	slices.SortStableFunc(rows, func(a, b imports.Change) int { return cmp.Compare(rank(a), rank(b)) })
	return rows[:min(len(rows), maxImportRows)]
}

// recordPath is the page of a piece of agent data, by its kind in a report. It is empty for one that has none.
func recordPath(kind, id string) string {
	list := map[string]string{
		"character": Characters.Path, "world book": WorldBooks.Path, "memory": Memories.Path,
		"document": Knowledge.Path, "chat": "/chats",
	}[kind]
	if list == "" {
		return ""
	}
	return Path(list, id)
}

// importedPath is where a line of a report leads, if anywhere. A preview has no links: leaving it loses the files.
func importedPath(report *imports.Report, change imports.Change) string {
	switch {
	case report.DryRun:
		return ""
	case change.Kind == "model" && change.ID != "":
		return "/models"
	case change.ID != "":
		return recordPath(change.Kind, change.ID)
	case change.Tool.Server != "":
		return RoutePath(change.Tool.Server, change.Tool.Group, change.Tool.Name)
	case change.Tool.Name != "":
		return SpecPath("view", change.Tool.Group, change.Tool.Name)
	case change.Action == imports.Skipped:
		return ""
	case change.Kind == "server":
		return ServerPath(change.Name)
	case change.Kind == "upstream":
		return UpstreamPath(change.Name, "tools")
	default:
		return ""
	}
}
