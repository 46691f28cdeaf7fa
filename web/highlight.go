package web

import (
	"regexp"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-json-experiment/json/jsontext"
)

// maxHighlighted keeps a large document from becoming a hundred thousand elements.
const maxHighlighted = 64 << 10

var jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?|[-\d][-+.\deE]*|true|false|null`)

// highlighted colours text that is JSON, and shows any other as it is.
func highlighted(text string) templ.Component {
	if len(text) > maxHighlighted || !jsontext.Value(text).IsValid() {
		return templ.Raw(templ.EscapeString(text))
	}
	// Between the tokens of valid JSON there are only brackets, commas, colons and spaces.
	return templ.Raw(jsonToken.ReplaceAllStringFunc(text, func(token string) string {
		class := "json-literal"
		if strings.HasSuffix(token, ":") {
			class = "json-name"
		} else if token[0] == '"' {
			class = "json-text"
		}
		return `<span class="` + class + `">` + templ.EscapeString(token) + `</span>`
	}))
}
