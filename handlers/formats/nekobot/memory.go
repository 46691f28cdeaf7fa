package nekobot

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/wire"
)

// PackedMemory is a memory that has been checked, and is kept as it was written because a file may hold very many.
type PackedMemory struct {
	file, id string
	value    jsontext.Value
	// notes is nil for most.
	notes *model.Phrase
}

func (d *Data) packMemory(r *record) error {
	read, err := appendItem(nil, r, readMemory) // For its notes and errors.
	if err != nil {
		return err
	}
	packed := PackedMemory{file: r.file, id: r.id, value: r.value}
	if read[0].Notes.Text != "" {
		packed.notes = new(read[0].Notes)
	}
	d.Memories = append(d.Memories, packed)
	return nil
}

// cleaned is loose.Clean for a part of a file that has been checked.
func cleaned(value jsontext.Value) jsontext.Value {
	clean, _ := loose.Clean(value)
	return clean
}

func countItems(container jsontext.Value) (items int) {
	for range wire.Items(container) {
		items++
	}
	return items
}

// Unpack reads a memory, after Finish.
func (d *Data) Unpack(packed PackedMemory) Item[model.Memory] {
	r := &record{Object: loose.Parse(cleaned(packed.value)), id: packed.id}
	item := Item[model.Memory]{File: packed.file, Digest: loose.Digest(r.JSON())}
	item.Value = readMemory(r)
	if packed.notes != nil {
		item.Notes = *packed.notes
	}
	// A target is often a session, whose id may have been rewritten.
	target := item.Value.TargetID
	if target != "" && d.chatIDs[loose.ID(target)] {
		item.Value.TargetID = loose.ID(target)
	}
	return item
}
