package mcp

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// statedRevision is the version header, which only Streamable HTTP has.
func (p *peer) statedRevision() wire.Revision {
	if stated := p.header[wire.VersionHeader]; p.door == model.DoorHTTP && len(stated) > 0 {
		return wire.Revision(stated[0])
	}
	return ""
}

func (r *request) checkVersionHeader() *wire.Error {
	stated := r.message.Params.Revision
	if r.door == model.DoorHTTP && stated != "" && stated != r.statedRevision() {
		return mismatch(r.header, wire.VersionHeader)
	}
	return nil
}

// checkRoutingHeaders makes sure that a proxy, which reads the headers, saw the request that will run.
func (r *request) checkRoutingHeaders() *wire.Error {
	if r.door != model.DoorHTTP {
		return nil
	}
	m := r.message
	if given := r.header[wire.MethodHeader]; len(given) != 1 || given[0] != m.Method {
		return mismatch(r.header, wire.MethodHeader)
	}
	name := m.Params.Name
	switch m.Method {
	case "resources/read":
		name = m.Params.URI
	case "tools/call", "prompts/get":
	default:
		return nil
	}
	if given, ok := wire.DecodeHeader(r.header[wire.NameHeader]); !ok || given != name {
		return mismatch(r.header, wire.NameHeader)
	}
	return nil
}

// checkParamHeaders does the same for the arguments that a schema marks with x-mcp-header.
func (r *request) checkParamHeaders(schema jsontext.Value) *wire.Error {
	for _, mirror := range wire.Mirrors(schema, r.message.Params.Arguments) {
		if !mirrors(r.header.Values(mirror.Header), mirror.Value) {
			return mismatch(r.header, mirror.Header)
		}
	}
	return nil
}

func mirrors(given []string, value jsontext.Value) bool {
	text, ok := wire.DecodeHeader(given)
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
			_, weight, weighted := strings.Cut(parameters, "q=")
			if weighted && strings.Trim(weight, "0. ") == "" {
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
