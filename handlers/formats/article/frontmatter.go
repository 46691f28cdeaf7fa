package article

import (
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/yamljson"
)

var (
	frontMatter = regexp.MustCompile(`(?s)^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)`)
	// tomlFrontMatter is Hugo's and Zola's.
	tomlFrontMatter = regexp.MustCompile(`(?s)^\+\+\+[ \t]*\n(.*?)\n\+\+\+[ \t]*(?:\n|$)`)
)

// SplitFrontMatter separates the fields that open a Markdown text, if any, from the rest.
func SplitFrontMatter(markdown string) (fields *loose.Object, body string) {
	parts := frontMatter.FindStringSubmatch(markdown)
	if parts == nil {
		return splitTOML(markdown)
	}
	parsed, err := yamljson.Parse([]byte(parts[1]))
	if err != nil || parsed.JSON.Kind() != '{' { // It is a line between two rules.
		return loose.Parse(nil), markdown
	}
	return loose.Parse(parsed.JSON), markdown[len(parts[0]):]
}

func splitTOML(markdown string) (fields *loose.Object, body string) {
	parts := tomlFrontMatter.FindStringSubmatch(markdown)
	var parsed map[string]any
	if parts == nil || toml.Unmarshal([]byte(parts[1]), &parsed) != nil {
		return loose.Parse(nil), markdown
	}
	encoded, err := json.Marshal(parsed, json.Deterministic(true))
	if err != nil {
		return loose.Parse(nil), markdown
	}
	return loose.Parse(encoded), markdown[len(parts[0]):]
}
