package nekobot

import (
	"maps"
	"slices"
)

// Drop forgets what was read from a file before it proved to be broken.
func (d *Data) Drop(file string) {
	d.Characters = without(d.Characters, file)
	d.Books = without(d.Books, file)
	d.Chats = without(d.Chats, file)
	d.Documents = without(d.Documents, file)
	d.Models = without(d.Models, file)
	d.Usage = without(d.Usage, file)
	d.Memories = slices.DeleteFunc(d.Memories, func(m PackedMemory) bool { return m.file == file })
	d.Omitted = slices.DeleteFunc(d.Omitted, func(o Omission) bool { return o.File == file })
	d.fromDatabase = slices.DeleteFunc(d.fromDatabase, func(r *record) bool { return r.file == file })
	maps.DeleteFunc(d.seen, func(_ identity, r *record) bool { return r.file == file })
}

func without[T any](items []Item[T], file string) []Item[T] {
	return slices.DeleteFunc(items, func(item Item[T]) bool { return item.File == file })
}
