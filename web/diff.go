package web

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/yamljson"
)

const diffContext = 4

// diffRow is a line of each side. A changed line that has no partner leaves the other side empty.
type diffRow struct {
	before, after string
	changed       bool
}

// diffHunks sets two texts side by side, leaving out what is far from any change.
func diffHunks(before, after string) (hunks [][]diffRow) {
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), diffContext) // The edits are its own.
	for _, hunk := range unified.Hunks {
		var rows []diffRow
		// unpaired is the first removed line that no added one stands beside yet.
		unpaired := 0
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Equal:
				rows = append(rows, diffRow{line.Content, line.Content, false})
				unpaired = len(rows)
			case udiff.Delete:
				rows = append(rows, diffRow{before: line.Content, changed: true})
			default:
				if unpaired == len(rows) {
					rows = append(rows, diffRow{changed: true})
				}
				rows[unpaired].after = line.Content
				unpaired++
			}
		}
		hunks = append(hunks, rows)
	}
	return hunks
}

// specText is what a model sees of a tool spec, as YAML, which has a line for each fact.
func specText(spec *model.ToolSpec) string {
	if spec == nil {
		return ""
	}
	return yamlText(struct {
		Description string            `json:"description,omitzero"`
		Annotations model.Annotations `json:"annotations,omitzero"`
		InputSchema jsontext.Value    `json:"inputSchema"`
	}{spec.Description, spec.Annotations, spec.InputSchema})
}

// entryText is an entry of a tool list as a configuration file has it, and then its spec.
func entryText(binding *model.Binding) string {
	if binding == nil {
		return ""
	}
	shown := *binding
	shown.Imported = "" // A digest tells a reader nothing.
	return yamlText(shown) + specText(binding.Spec)
}

func yamlText(value any) string {
	var text strings.Builder
	encoded, _ := json.Marshal(value, json.Deterministic(true)) // It was stored as JSON.
	if yamljson.Write(&text, encoded) != nil {
		return IndentJSON(encoded) + "\n"
	}
	return text.String()
}
