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

// importRows puts first what a person must see: what is left out or overwritten.
func importRows(report *imports.Report) []imports.Change {
	rank := func(change imports.Change) int {
		return slices.Index([]bool{
			change.Action == imports.Skipped, change.Action == imports.Changed,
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
