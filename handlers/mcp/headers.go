package mcp

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	methodHeader  = "Mcp-Method"
	nameHeader    = "Mcp-Name"
)

// statedRevision is the version header, which only Streamable HTTP has.
func (p *peer) statedRevision() wire.Revision {
	if stated := p.header[versionHeader]; p.door == model.DoorHTTP && len(stated) > 0 {
		return wire.Revision(stated[0])
	}
	return ""
}

func (r *request) checkVersionHeader() *wire.Error {
	if stated := r.message.Params.Revision; r.door == model.DoorHTTP && stated != "" && stated != r.statedRevision() {
		return mismatch(r.header, versionHeader)
	}
	return nil
}

// checkRoutingHeaders makes sure that a proxy, which reads the headers, saw the request that will run.
func (r *request) checkRoutingHeaders() *wire.Error {
	if r.door != model.DoorHTTP {
		return nil
	}
	m := r.message
	if given := r.header[methodHeader]; len(given) != 1 || given[0] != m.Method {
		return mismatch(r.header, methodHeader)
	}
	name := m.Params.Name
	switch m.Method {
	case "resources/read":
		name = m.Params.URI
	case "tools/call", "prompts/get":
	default:
		return nil
	}
	if given, ok := headerText(r.header[nameHeader]); !ok || given != name {
		return mismatch(r.header, nameHeader)
	}
	return nil
}

// checkParamHeaders does the same for the arguments that a schema marks with x-mcp-header.
func (r *request) checkParamHeaders(schema jsontext.Value) *wire.Error {
	if !bytes.Contains(schema, []byte(`"x-mcp-header"`)) {
		return nil
	}
	return checkMirrored(r.header, schema, r.message.Params.Arguments)
}

func checkMirrored(header http.Header, schema, value jsontext.Value) *wire.Error {
	var node struct {
		Header     string                    `json:"x-mcp-header"`
		Properties map[string]jsontext.Value `json:"properties"`
	}
	if json.Unmarshal(schema, &node) != nil {
		return nil //nolint:nilerr // A boolean schema marks nothing.
	}
	if name := "Mcp-Param-" + node.Header; node.Header != "" && !mirrors(header.Values(name), value) {
		return mismatch(header, name)
	}
	var members map[string]jsontext.Value
	if len(node.Properties) > 0 {
		_ = json.Unmarshal(value, &members) // What is not an object has no members, and fails validation later.
	}
	for name, property := range node.Properties {
		if failure := checkMirrored(header, property, members[name]); failure != nil {
			return failure
		}
	}
	return nil
}

func mirrors(given []string, value jsontext.Value) bool {
	text, ok := headerText(given)
	switch value.Kind() {
	case '"':
		unquoted, _ := jsontext.AppendUnquote(nil, value) // The parser has checked the string.
		return ok && text == string(unquoted)
	case 't', 'f':
		return ok && text == string(value)
	case '0':
		// 42.0 equals 42. Only integers that a float64 holds exactly may be mirrored.
		stated, err := strconv.ParseFloat(text, 64)
		actual, _ := strconv.ParseFloat(string(value), 64)
		return ok && (text == string(value) || (err == nil && stated == actual && max(actual, -actual) < 1<<53))
	default:
		return len(given) == 0
	}
}

// headerText decodes a header that was given exactly once.
func headerText(given []string) (text string, ok bool) {
	if len(given) != 1 {
		return "", false
	}
	if rest, marked := strings.CutPrefix(given[0], "=?base64?"); marked && strings.HasSuffix(rest, "?=") {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(rest, "?="))
		return string(decoded), err == nil
	}
	return given[0], !strings.ContainsFunc(given[0], func(c rune) bool { return c > '~' })
}

func mismatch(header http.Header, name string) *wire.Error {
	if len(header.Values(name)) == 0 {
		return wire.Errorf(wire.HeaderMismatch, "Header mismatch: the %s header is missing", name)
	}
	return wire.Errorf(wire.HeaderMismatch, "Header mismatch: the %s header does not match the body", name)
}

// accepted says which of the two kinds of reply a client takes. A wildcard asks for no stream.
func accepted(header http.Header) (plain, events bool) {
	for _, line := range header["Accept"] {
		for item := range strings.SplitSeq(strings.ToLower(line), ",") {
			mediaType, parameters, _ := strings.Cut(item, ";")
			if _, weight, weighted := strings.Cut(parameters, "q="); weighted && strings.Trim(weight, "0. ") == "" {
				continue
			}
			switch strings.TrimSpace(mediaType) {
			case "application/json", "application/*", "*/*":
				plain = true
			case wire.EventStream:
				events = true
			}
		}
	}
	return plain, events
}

func bearer(header http.Header) string {
	if scheme, token, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}
