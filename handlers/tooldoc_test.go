package handlers_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
)

const (
	toolDocPath    = "../docs/tools.md"
	toolDocCommand = "go test ./handlers -run TestToolDoc -update"
	toolDocOpening = "# Tool reference\n\nGenerated from the operations by `" + toolDocCommand + "`.\n\n" +
		"A server offers these with `builtin: GLOB`, and `catflap call NAME JSON` runs any of them. Over MCP, each one that is\n" +
		"not read-only also takes `confirm: true`. No key can hold the `host` scope. [Agent state](agent.md) has the rules of the `web_*` tools.\n"
)

var update = flag.Bool("update", false, "write "+toolDocPath)

func TestToolDocIsCurrent(t *testing.T) {
	groupOf := func(tool op.Tool) string { return strings.Split(tool.Info().Name, "_")[0] }
	tools := slices.Clone(apptest.Start(t).Ops.All())
	slices.SortStableFunc(tools, func(a, b op.Tool) int { // The web_* tools first.
		return cmp.Compare(strings.TrimPrefix(groupOf(a), "web"), strings.TrimPrefix(groupOf(b), "web"))
	})
	var doc strings.Builder
	doc.WriteString(toolDocOpening)
	for i, tool := range tools {
		if i == 0 || groupOf(tools[i-1]) != groupOf(tool) {
			fmt.Fprintf(&doc, "\n## %s_*\n", groupOf(tool))
		}
		describeTool(t, &doc, tool.Info())
	}
	if *update {
		apptest.Check(t, os.WriteFile(toolDocPath, []byte(doc.String()), 0o644))
	}
	if current, _ := os.ReadFile(toolDocPath); strings.ReplaceAll(string(current), "\r", "") != doc.String() {
		t.Errorf("docs/tools.md is out of date; run: %s", toolDocCommand)
	}
}

// argumentSchema is the part of JSON Schema that the reference shows.
type argumentSchema struct {
	Type, Description string
	Default           json.RawMessage
	Enum, Required    []string
	AnyOf             []argumentSchema
	Items             *argumentSchema
	Properties        json.RawMessage
}

func (s *argumentSchema) kind() string {
	var choices []string
	for _, value := range s.Enum {
		choices = append(choices, "`"+value+"`")
	}
	for _, other := range s.AnyOf {
		choices = append(choices, other.kind())
	}
	if s.Items != nil {
		return "array of " + s.Items.kind()
	}
	return cmp.Or(strings.Join(choices, " or "), s.Type)
}

func describeTool(t *testing.T, doc *strings.Builder, info *op.Info) {
	effect := "Adds"
	if info.ReadOnly() {
		effect = "Read-only"
	} else if *info.Annotations.Destructive {
		effect = "Overwrites or deletes"
	}
	fmt.Fprintf(doc, "\n### %s\n\n%s\n\nScope `%s`. %s.\n", info.Name, markdownText.Replace(info.Description), info.Scope, effect)
	var schema argumentSchema
	apptest.Check(t, json.Unmarshal(info.Schema.JSON(), &schema))
	heading := "\n| Argument | Type | Default | Notes |\n|---|---|---|---|\n"
	properties := jsontext.NewDecoder(strings.NewReader(cmp.Or(string(schema.Properties), "{}"))) // A map would lose their order.
	_, err := properties.ReadToken()
	for apptest.Check(t, err); properties.PeekKind() == '"'; {
		token, _ := properties.ReadToken()
		name := token.String()
		value, _ := properties.ReadValue()
		var argument argumentSchema
		if apptest.Check(t, json.Unmarshal(value, &argument)); name == "confirm" && info.Confirm {
			continue
		}
		preset := ""
		if slices.Contains(schema.Required, name) {
			preset = "required"
		} else if argument.Default != nil {
			preset = "`" + string(argument.Default) + "`"
		}
		fmt.Fprintf(doc, "%s| `%s` | %s | %s | %s |\n", heading, name, argument.kind(), preset, markdownText.Replace(argument.Description))
		heading = ""
	}
}

var markdownText = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "\n", " ")
