package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/catflap/catflap/handlers/catalog/toolrank"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// toolIndex is built at the first search. Its places are those of the tool set's list.
type toolIndex struct {
	once sync.Once
	*toolrank.Index
	// texts are what an embedding model is told of each tool.
	described sync.Once
	texts     []string
}

// find gives the places of the best tools that keep accepts. A tool's exact name comes first, and no query matches all.
func (set *toolSet) find(query string, understood meaning.Query, limit int, keep func(at int) bool) (places []int) {
	for at := 0; at < len(set.list) && len(places) < limit; at++ {
		if (query == "" || set.list[at].Info().Name == query) && keep(at) {
			places = append(places, at)
		}
	}
	if query == "" || limit == 0 {
		return places
	}
	set.index.once.Do(func() {
		tools := make([]toolrank.Tool, len(set.list))
		for at, tool := range set.list {
			tools[at] = searchable(tool.Info())
		}
		set.index.Index = toolrank.New(tools)
	})
	named := slices.Clone(places)
	for _, at := range set.rank(query, understood, limit, keep) {
		if !slices.Contains(named, at) {
			places = append(places, at)
		}
	}
	return places
}

// routePath leaves out the host and the query. A route's URL holds {{templates}}, so it cannot be parsed.
var routePath = regexp.MustCompile(`^(?:\w+://)?[^/?]*([^?]*)`)

func searchable(info *op.Info) toolrank.Tool {
	tool := toolrank.Tool{
		Name: info.Name, Description: info.Description,
		Title: cmp.Or(wire.Text(wire.Member(info.Verbatim, "title")), info.Annotations.Title),
	}
	for argument := range wire.Members(wire.Member(info.Schema.JSON(), "properties")) {
		tool.Arguments = append(tool.Arguments, argument)
	}
	if info.Route != nil {
		tool.Method = info.Route.Method
		tool.Path = routePath.FindStringSubmatch(info.Route.URL)[1]
		tool.Tags = info.Route.Tags
	}
	return tool
}
