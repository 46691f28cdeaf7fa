package model

import (
	"cmp"
	"strings"
)

// LeftOut is an operation of an OpenAPI document that a server was not given.
type LeftOut struct {
	// Document is what Binding.Imported starts with for the document's tools.
	Document string
	// Name is the tool's, without any prefix.
	Name string
	// Excluded is set when it was ruled out, and not merely absent from those that were chosen.
	Excluded bool
}

// AsLeftOut is an imported tool once someone has removed it.
func (b *Binding) AsLeftOut() LeftOut {
	document, _, _ := strings.Cut(b.Imported, "-")
	return LeftOut{Document: document + "-", Name: cmp.Or(b.OriginalName, b.ToolName), Excluded: true}
}
