package openapi

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	jsonPatchType  = "application/json-patch+json"
	mergePatchType = "application/merge-patch+json"
	mergePatchHint = "A JSON Merge Patch: give only the fields to change, and null to remove one. " +
		"A list is replaced whole."
)

var jsonPatchSchema = gjson.Parse(`{"type":"array","description":"A JSON Patch: operations, applied in order.",
"items":{"type":"object","required":["op","path"],"properties":{
"op":{"enum":["add","remove","replace","move","copy","test"]},
"path":{"type":"string","description":"A JSON Pointer, such as /tags/0"},"from":{"type":"string"},"value":{}}}}`)

// misfits reports whether a body's schema contradicts its kind of patch. Documents such as Kubernetes's
// give one schema for all kinds, though a JSON Patch is a list and a merge patch an object.
func (t *tool) misfits(b body) bool {
	mediaType := essence(b.mediaType)
	if mediaType != jsonPatchType && mediaType != mergePatchType {
		return false
	}
	s := &schema{source: b.schema}
	if t.load(s, 0) != nil {
		return false
	}
	isList := s.core().is("array") || s.core().group("items") != nil
	if mediaType == mergePatchType {
		return isList
	}
	return !isList && s.core().group("oneOf") == nil && s.core().group("anyOf") == nil
}

// asPatch returns the body with what its kind of patch implies, and the document may not say.
func (t *tool) asPatch(b body) body {
	s := &schema{source: b.schema}
	if t.load(s, 0) != nil {
		return b
	}
	properties := s.core().properties
	// ASP.NET labels plain objects as JSON Patch too, and takes them as they are.
	describesPatch := len(properties) == 0 || slices.ContainsFunc(properties,
		func(c child) bool { return c.name == "op" || c.name == "operations" })
	switch {
	case essence(b.mediaType) == jsonPatchType && t.misfits(b) && describesPatch:
		b.schema = jsonPatchSchema
	case essence(b.mediaType) == mergePatchType:
		if b.description == "" {
			b.description = s.description
		}
		b.description = strings.TrimSpace(mergePatchHint + "\n" + b.description)
	}
	return b
}
