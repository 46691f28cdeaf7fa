package catalog

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/wire"
)

// toolIndex is built at the first search. Its ids are places in the tool set's list.
type toolIndex struct {
	once sync.Once
	*search.Memory
}

// find gives the places of the best tools that keep accepts. A tool's exact name comes first, and no query matches all.
func (set *toolSet) find(query string, limit int, keep func(at int) bool) (places []int) {
	for at := 0; at < len(set.list) && len(places) < limit; at++ {
		if (query == "" || set.list[at].Info().Name == query) && keep(at) {
			places = append(places, at)
		}
	}
	if query == "" || limit == 0 {
		return places
	}
	set.index.once.Do(func() { set.index.Memory = search.NewMemory(set.items()) })
	placeOf := func(id string) int {
		at, _ := strconv.Atoi(id) // items wrote it.
		return at
	}
	named := slices.Clone(places)
	keepID := func(id string) bool { return keep(placeOf(id)) }
	for _, hit := range set.index.Search(search.Parse(query), limit, keepID) {
		at := placeOf(hit.ID)
		if !slices.Contains(named, at) {
			places = append(places, at)
		}
	}
	return places
}

// items describes each tool by its name, title and description, and the names of its arguments.
func (set *toolSet) items() []search.Item {
	items := make([]search.Item, len(set.list))
	for at, tool := range set.list {
		info := tool.Info()
		words := []string{wire.Text(wire.Member(info.Verbatim, "title")), info.Annotations.Title, info.Description}
		for argument := range wire.Members(wire.Member(info.Schema.JSON(), "properties")) {
			words = append(words, argument)
		}
		items[at] = search.Item{ID: strconv.Itoa(at), Title: info.Name, Body: strings.Join(words, " ")}
	}
	return items
}
