package model

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// PartKind is a kind of thing that an upstream lists. Resources are its data, so they never wait for approval.
type PartKind string

const (
	ToolPart         PartKind = "tool"
	PromptPart       PartKind = "prompt"
	InstructionsPart PartKind = "instructions"
	ResourcePart     PartKind = "resource"
	TemplatePart     PartKind = "template"
)

// PartID names a tool, prompt, resource or template, or the instructions of an upstream.
type PartID struct {
	Kind PartKind `json:"kind"`
	// Name is empty for the instructions.
	Name string `json:"name,omitzero"`
}

func (id PartID) String() string {
	if id.Name == "" {
		return string(id.Kind)
	}
	return string(id.Kind) + " " + id.Name
}

// PartChange is two versions of a part. Before is nil for a new one, and After for one that is gone.
type PartChange struct {
	PartID
	Before jsontext.Value `json:"before,omitzero"`
	After  jsontext.Value `json:"after,omitzero"`
}

// Version identifies the part exactly as After has it.
func (c PartChange) Version() string { return Digest(c.PartID, inOrder(c.After)) }

// UpstreamChange is a change in an upstream's history.
type UpstreamChange struct {
	At Time `json:"at"`
	PartChange
	// Difference is a short account of it, and all that is kept of a very large part.
	Difference string `json:"difference"`
}

// Parts holds a version of each part, by the text of its PartID.
type Parts map[string]jsontext.Value

// additions lists the offer's parts that review covers, in its order, as if each were new.
func (o *Offer) additions() (parts []PartChange) {
	if o.Instructions != "" {
		text, _ := json.Marshal(o.Instructions) // It was read from JSON.
		parts = append(parts, PartChange{PartID: PartID{Kind: InstructionsPart}, After: text})
	}
	for _, tool := range o.Tools {
		parts = append(parts, PartChange{PartID: PartID{ToolPart, tool.Key}, After: tool.Listing})
	}
	for _, prompt := range o.Prompts {
		parts = append(parts, PartChange{PartID: PartID{PromptPart, prompt.Key}, After: prompt.Listing})
	}
	return parts
}

// resourceAdditions is additions for resources and templates, without the members that follow their content.
func (o *Offer) resourceAdditions() (parts []PartChange) {
	for _, template := range o.Templates {
		parts = append(parts, PartChange{PartID: PartID{TemplatePart, template.Key}, After: template.Listing})
	}
	for _, resource := range o.Resources {
		var members map[string]jsontext.Value
		_ = json.Unmarshal(resource.Listing, &members) // It is an object, since it has a key.
		delete(members, "size")
		delete(members, "annotations")
		listing, _ := json.Marshal(members, json.Deterministic(true))
		parts = append(parts, PartChange{PartID: PartID{ResourcePart, resource.Key}, After: listing})
	}
	return parts
}

// Parts gives the offer's version of each part that review covers.
func (o *Offer) Parts() Parts { return versionsOf(o.additions()) }

func versionsOf(additions []PartChange) Parts {
	parts := Parts{}
	for _, part := range additions {
		parts[part.String()] = part.After
	}
	return parts
}

// unlike lists the additions that known lacks, or has in another version.
func unlike(additions []PartChange, known Parts) (changes []PartChange) {
	for _, part := range additions {
		part.Before = known[part.String()]
		if !SameJSON(part.Before, part.After) {
			changes = append(changes, part)
		}
	}
	return changes
}

// ChangesSince lists what is new, different or gone. Resources, which may be many, come last.
func (o *Offer) ChangesSince(old *Offer) []PartChange {
	return slices.Concat(
		changesBetween(old.additions(), o.additions()),
		changesBetween(old.resourceAdditions(), o.resourceAdditions()),
	)
}

func changesBetween(before, after []PartChange) []PartChange {
	changes := unlike(after, versionsOf(before))
	now := versionsOf(after)
	for _, part := range before {
		if now[part.String()] == nil {
			changes = append(changes, PartChange{PartID: part.PartID, Before: part.After})
		}
	}
	return changes
}

// Waiting lists the parts that are withheld, each beside the version that was last approved.
func (u *Upstream) Waiting() []PartChange {
	if !u.Review {
		return nil
	}
	return unlike(u.Offer.additions(), u.Approved)
}

// Approve lets parts be served in these versions, in place of any that were approved before.
func (u *Upstream) Approve(changes []PartChange) {
	approved := Parts{}
	maps.Copy(approved, u.Approved)
	for _, change := range changes {
		approved[change.String()] = change.After
	}
	u.Approved = approved
}

// Served is the upstream as servers see it: without the parts that wait. It must not be saved.
func (u *Upstream) Served() *Upstream {
	served := *u
	served.Approved = nil
	waits := map[PartID]bool{}
	for _, change := range u.Waiting() {
		waits[change.PartID] = true
	}
	served.Withheld = len(waits)
	if len(waits) == 0 {
		return &served
	}
	approvedOf := func(kind PartKind, entries []Listed) []Listed {
		return slices.DeleteFunc(slices.Clone(entries), func(e Listed) bool { return waits[PartID{kind, e.Key}] })
	}
	served.Offer.Tools = approvedOf(ToolPart, u.Offer.Tools)
	served.Offer.Prompts = approvedOf(PromptPart, u.Offer.Prompts)
	if waits[PartID{Kind: InstructionsPart}] {
		served.Offer.Instructions = ""
	}
	return &served
}

// SameJSON ignores the order of members, which some servers shuffle at every start. Numbers keep their digits.
func SameJSON(a, b jsontext.Value) bool {
	return bytes.Equal(a, b) || bytes.Equal(inOrder(a), inOrder(b))
}

func inOrder(value jsontext.Value) jsontext.Value {
	value = value.Clone()
	_ = value.Format(jsontext.ReorderRawObjects(true)) // An absent value stays absent.
	return value
}
