package web

import (
	"regexp"
	"strings"
	"unicode"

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

// unicodeEscapes also takes an escaped backslash, so that what follows one is not read as an escape.
var unicodeEscapes = regexp.MustCompile(`\\\\|(?:\\u[[:xdigit:]]{4})+`)

// readableArguments lays out a call's arguments with \u6279 as 批, since many models and clients escape all but ASCII.
// What would be invisible, or would change the JSON, stays escaped.
func readableArguments(arguments string) string {
	staysEscaped := func(r rune) bool { return r <= unicode.MaxASCII || !unicode.IsPrint(r) }
	return unicodeEscapes.ReplaceAllStringFunc(IndentJSON([]byte(arguments)), func(escapes string) string {
		text, err := jsontext.AppendUnquote(nil, `"`+escapes+`"`)
		if err != nil || strings.ContainsFunc(string(text), staysEscaped) {
			return escapes
		}
		return string(text)
	})
}
