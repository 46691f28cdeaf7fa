package apply

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// Document says which of a server's tools an openapi entry stands for, so that an export can write the entry again.
type Document struct {
	Server string        `json:"server" jsonschema:"required"`
	Entry  DocumentEntry `json:"entry" jsonschema:"required"`
	Tools  []string      `json:"tools" jsonschema:"required,minItems=1" doc:"Their names, in the server's order."`
}

// In finds the document's tools in a server's list. It returns none unless they stand together.
func (d *Document) In(tools []model.Binding) (first int, found []model.Binding) {
	first = slices.IndexFunc(tools, func(b model.Binding) bool { return b.ToolName == d.Tools[0] })
	if first < 0 {
		return first, nil
	}
	found = tools[first:min(first+len(d.Tools), len(tools))]
	if !slices.EqualFunc(found, d.Tools, func(b model.Binding, name string) bool { return b.ToolName == name }) {
		return first, nil
	}
	return first, found
}

// pinOf fingerprints stored tools. Their versions stand for their specs.
func pinOf(tools []model.Binding) string { return fmt.Sprintf("%.8x", registry.Fingerprint(tools)) }

// recordDocuments stores a server's entries. Those of an earlier apply stay when none are given, since an
// export passes over any whose tools have changed.
func (a *applier) recordDocuments(server *model.Server) error {
	documents := slices.DeleteFunc(slices.Clone(a.documents), func(d Document) bool { return d.Server != server.UniqueKey })
	if len(documents) == 0 {
		return nil
	}
	live, err := a.tx.Bindings(server.ID, server.LiveRelease)
	if err != nil {
		return err
	}
	for i := range documents {
		d := &documents[i]
		_, tools := d.In(live)
		d.Entry = d.Entry.Masked()
		d.Entry.Pinned = pinOf(tools)
	}
	encoded, err := json.Marshal(documents)
	if err != nil {
		return err
	}
	return a.tx.SaveServerDocuments(server.ID, encoded)
}

// exportDocuments lists the entries that still stand for a server's live tools.
func exportDocuments(tx *db.Tx, server *model.Server, live []model.Binding) (current []Document, err error) {
	encoded, err := tx.ServerDocuments(server.ID)
	if err != nil {
		return nil, err
	}
	var stored []Document
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return nil, err
	}
	for _, d := range stored {
		_, tools := d.In(live)
		if tools != nil && d.Server == server.UniqueKey && d.Entry.Pinned == pinOf(tools) {
			current = append(current, d)
		}
	}
	return current, nil
}

// hasOlderSpec reports whether a spec of the document has been edited since. It follows exportSpecs, which
// leaves a version only on the tools that are behind.
func (d *Document) hasOlderSpec(config *Config) bool {
	_, tools := d.In(config.ToolsOf(d.Server))
	return slices.ContainsFunc(tools, func(b model.Binding) bool { return b.ToolVersion != 0 })
}
