package wire

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The headers of Streamable HTTP, in canonical form.
const (
	SessionHeader = "Mcp-Session-Id"
	VersionHeader = "Mcp-Protocol-Version"
	MethodHeader  = "Mcp-Method"
	NameHeader    = "Mcp-Name"
)

const encodedStart, encodedEnd = "=?base64?", "?="

// EncodeHeader spells text so that a header can carry it.
func EncodeHeader(text string) string {
	if text == strings.TrimSpace(text) && !strings.HasPrefix(text, encodedStart) &&
		!strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' }) {
		return text
	}
	return encodedStart + base64.StdEncoding.EncodeToString([]byte(text)) + encodedEnd
}

// DecodeHeader reads a header that was given exactly once.
func DecodeHeader(given []string) (text string, ok bool) {
	if len(given) != 1 {
		return "", false
	}
	if rest, marked := strings.CutPrefix(given[0], encodedStart); marked && strings.HasSuffix(rest, encodedEnd) {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(rest, encodedEnd))
		return string(decoded), err == nil
	}
	return given[0], !strings.ContainsFunc(given[0], func(c rune) bool { return c > '~' })
}

// Mirror is an argument that a header repeats. Its value is nil when the argument is absent.
type Mirror struct {
	Header string
	Value  jsontext.Value
}

// Mirrors lists the arguments that a schema marks with x-mcp-header.
func Mirrors(schema, arguments jsontext.Value) (mirrors []Mirror) {
	if !bytes.Contains(schema, []byte(`"x-mcp-header"`)) {
		return nil
	}
	if name := Text(Member(schema, "x-mcp-header")); name != "" {
		mirrors = append(mirrors, Mirror{"Mcp-Param-" + name, arguments})
	}
	for name, property := range Members(Member(schema, "properties")) {
		mirrors = append(mirrors, Mirrors(property, Member(arguments, name))...)
	}
	return mirrors
}
