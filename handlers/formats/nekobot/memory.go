package nekobot

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/wire"
)

// PackedMemory is a memory that has been checked, and is kept as it was written because a file may hold very many.
type PackedMemory struct {
	id    string
	value jsontext.Value
}

func packMemory(r *record) PackedMemory {
	readMemory(r) // For its notes and errors.
	return PackedMemory{r.id, r.value}
}

// cleaned is loose.Clean for a part of a file that has been checked.
func cleaned(value jsontext.Value) jsontext.Value {
	clean, _ := loose.Clean(value)
	return clean
}

func count(container jsontext.Value) (items int) {
	for range wire.Items(container) {
		items++
	}
	return items
}

// Unpack reads a memory, after Finish.
func (d *Data) Unpack(packed PackedMemory) *model.Memory {
	m := readMemory(&record{Object: loose.Parse(cleaned(packed.value)), id: packed.id})
	// A target is often a session, whose id may have been rewritten.
	if m.TargetID != "" && d.chatIDs[loose.ID(m.TargetID)] {
		m.TargetID = loose.ID(m.TargetID)
	}
	return &m
}
