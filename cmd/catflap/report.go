package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const diffContext = 2

// printApplied prints what changed and what needs attention, and counts the rest.
func printApplied(applied apply.Applied, remarks []apply.Change, verbose bool) error {
	lines := slices.Concat(applied.Changes, remarks)
	if !verbose {
		touched := map[string]bool{}
		for _, change := range applied.Changes {
			if change.Kind == "tool spec" && change.Action != registry.Unchanged {
				_, name, _ := strings.Cut(change.Name, "/")
				touched[name] = true
			}
		}
		lines = slices.DeleteFunc(lines, func(c apply.Change) bool {
			isOldNote := c.Kind == "tool" && c.Action == registry.Noted && !touched[c.Name]
			return isOldNote || c.Action == registry.Unchanged && c.Reason == ""
		})
	}
	if err := printChanges(lines); err != nil {
		return err
	}
	printDifferences(applied.Differences)
	_, err := fmt.Println(countActions(applied.Changes))
	return err
}

func countActions(changes []apply.Change) string {
	counts := map[registry.Action]int{}
	for _, change := range changes {
		counts[change.Action]++
	}
	var parts []string
	for _, action := range []registry.Action{
		registry.Created, registry.Changed, registry.Revoked, apply.Removed, registry.Skipped, registry.Unchanged,
	} {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[action], action))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "The file holds nothing") + "."
}

var actionSuffixes = map[model.AuditAction]string{
	model.AuditCreated: " (new)", model.AuditDeleted: " (gone)",
}

func printDifferences(differences []db.Difference) {
	for _, d := range differences {
		name := d.Name
		owner := cmp.Or(d.Server, d.Group)
		if owner != "" && (owner != name || d.Kind == model.AuditTool) {
			name = owner + "/" + name
		}
		fmt.Printf("\n@@ %s %s%s\n", d.Kind, printable(name), actionSuffixes[d.Action])
		if d.Kind == model.AuditTool && d.Action == model.AuditDeleted {
			continue
		}
		for _, field := range d.Fields {
			printField(field)
		}
	}
	if len(differences) > 0 {
		fmt.Println()
	}
}

var lineSigns = map[udiff.OpKind]string{udiff.Equal: " ", udiff.Delete: "-", udiff.Insert: "+"}

func printField(field model.FieldChange) {
	if field.Withheld() {
		fmt.Printf("~ %s: %s\n", printable(field.Field), model.Masked)
		return
	}
	before, after := fieldText(field.Field, field.Before), fieldText(field.Field, field.After)
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), diffContext) // The edits are its own.
	for _, hunk := range unified.Hunks {
		if hunk.FromLine > 1 {
			fmt.Printf("  %s: …\n", printable(field.Field))
		}
		for _, line := range hunk.Lines {
			fmt.Println(lineSigns[line.Kind], printable(strings.TrimSuffix(line.Content, "\n")))
		}
	}
}

// fieldText is a field as lines of YAML, and empty where it is unset.
func fieldText(name, value string) string {
	if value == "" {
		return ""
	}
	var block strings.Builder
	if name == "inputSchema" && yamljson.Write(&block, jsontext.Value(value)) == nil {
		value = block.String()
	}
	if !strings.Contains(value, "\n") {
		return name + ": " + value + "\n"
	}
	return name + ":\n  " + strings.ReplaceAll(strings.TrimSuffix(value, "\n"), "\n", "\n  ") + "\n"
}
