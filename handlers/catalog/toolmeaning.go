package catalog

import (
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/catalog/toolrank"
	"github.com/catflap/catflap/handlers/meaning"
)

// fusedTools is how many keyword matches meaning may reorder, at the least.
const fusedTools = 100

var nameBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[_.-]+`)

// texts describes each tool to an embedding model.
func (set *toolSet) texts() []string {
	set.index.described.Do(func() {
		for _, tool := range set.list {
			info := tool.Info()
			name := nameBreak.ReplaceAllString(info.Name, "$1 $2")
			set.index.texts = append(set.index.texts, strings.TrimSpace(name+": "+info.Description))
		}
	})
	return set.index.texts
}

// rank gives the places of the best tools, by keywords and by the query's meaning if it has one.
func (set *toolSet) rank(query string, understood meaning.Query, limit int, keep func(at int) bool) []int {
	if understood.Meaning == nil {
		return placesOf(set.index.Search(query, limit, keep))
	}
	keywords := search.Keywords{Full: set.index.Full(query)}
	for _, hit := range set.index.Search(query, max(limit, fusedTools), keep) {
		keywords.Add(hit.Place, float32(hit.Score))
	}
	understood.FuseTools(&keywords, set.texts(), keep)
	return keywords.Best(limit)
}

func placesOf(hits []toolrank.Hit) (places []int) {
	for _, hit := range hits {
		places = append(places, hit.Place)
	}
	return places
}

// ToolTexts describes the tools of a namespace's servers that have search_tools.
func (c *Catalog) ToolTexts(namespace string) (texts []string) {
	current := c.current.Load()
	if current == nil {
		return nil
	}
	for _, server := range current.byID {
		if server.Namespace == namespace && server.ToolSearch {
			texts = append(texts, server.tools.texts()...)
		}
	}
	return texts
}
