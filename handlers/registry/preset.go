package registry

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// MemoryPreset is a small set of memory and knowledge tools, for coding agents and assistants.
const MemoryPreset = "memory"

const memoryInstructions = `This server is your memory between conversations, and a library of documents.
- Call recall when a task starts, and before you ask for something that you may have been told.
- Call remember when you learn what will matter later: a preference, a decision and its reason, a convention, a fix ` +
	`that took effort. One fact each, complete without this conversation. Never store secrets.
- When a fact changes, remember the new one with replaces set to the old one's id. If similar shows a memory that ` +
	`the new one outdates or repeats, forget that one. Also forget what is wrong, or when asked to.
- For longer reference material, call search_documents, then read_document from a hit's offset.`

// memoryOverrides pin to null the arguments that serve characters and chats, which hides them and keeps their defaults.
var memoryOverrides = []model.Override{
	{
		Tool: "web_add_memory", As: "remember",
		Description: "Store one fact for later conversations, in words that it would be looked up by. " +
			"If it changes an earlier fact, give that memory's id as replaces. similar lists others on the subject.",
		Pin: jsontext.Value(`{"target_id":null,"character_name":null,"mem_type":null,"expire_days":null,` +
			`"priority":null,"max_similar":null}`),
	},
	{
		Tool: "web_search_memories", As: "recall",
		Description: "Find stored memories, best match first.",
		Pin: jsontext.Value(`{"target_id":null,"character_name":null,"mem_type":null,"include_expired":null,` +
			`"include_general":null,"include_repeats":null}`),
		Fields: []string{
			"ok", "results.id", "results.title", "results.content", "results.private", "results.updated_at",
			"results.repeats", "next_offset", "warning",
		},
	},
	{Tool: "web_delete_memory", As: "forget", Description: "Delete a memory for good, by the id that recall gave."},
	{
		Tool: "web_search_knowledge", As: "search_documents",
		Description: "Search the stored documents, best match first. Read on with read_document from a hit's offset.",
		Pin:         jsontext.Value(`{"max_passages":null}`),
	},
	{
		Tool: "web_get_knowledge", As: "read_document",
		Description: "Read 4,000 characters of a document. The result has next_offset while more remains.",
		Pin:         jsontext.Value(`{"limit":4000}`),
		Fields: []string{
			"ok", "document.title", "document.source", "document.size", "document.content", "next_offset",
		},
	},
}

// ExpandPreset adds a definition's preset to what it has of its own, and gives the preset's switches.
func (d *ServerDefinition) ExpandPreset() []model.Switch {
	if d.Preset != MemoryPreset {
		return nil
	}
	d.Description = cmp.Or(d.Description, "Memories and documents for an assistant or a coding agent.")
	d.Instructions = cmp.Or(d.Instructions, memoryInstructions)
	d.Tools = slices.Clone(d.Tools)
	d.Overrides = slices.Clone(d.Overrides)
	for _, override := range memoryOverrides {
		if indexOfBinding(d.Tools, override.Tool) < 0 {
			d.Tools = append(d.Tools, model.Binding{Builtin: override.Tool})
		}
		if indexOfOverride(d.Overrides, override.Tool) < 0 {
			d.Overrides = append(d.Overrides, override)
		}
	}
	return []model.Switch{{Tool: "web_add_memory", NeedsConfirm: new(false)}}
}
