package article

import (
	"regexp"

	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/yamljson"
)

var frontMatter = regexp.MustCompile(`(?s)^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)`)

// SplitFrontMatter separates the fields that open a Markdown text, if any, from the rest.
func SplitFrontMatter(markdown string) (fields *loose.Object, body string) {
	parts := frontMatter.FindStringSubmatch(markdown)
	if parts == nil {
		return loose.Parse(nil), markdown
	}
	parsed, err := yamljson.Parse([]byte(parts[1]))
	if err != nil || parsed.JSON.Kind() != '{' { // It is a line between two rules.
		return loose.Parse(nil), markdown
	}
	return loose.Parse(parsed.JSON), markdown[len(parts[0]):]
}
