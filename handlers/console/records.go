package console

import (
	"strings"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

// bestMatches is how many results a search by relevance offers.
const bestMatches = 50

// recordsWanted is the page of a list that the URL asks for, newest first.
func (v *visit) recordsWanted() agent.Paging {
	window := v.window()
	return agent.Paging{Contains: v.searchText(), Newest: true, Limit: window.Limit, Offset: window.Offset}
}

// deleteRecord asks, and then deletes. It goes back to the record's page, or on to the list.
func deleteRecord[S, Out any, In op.Input[S, Out]](v *visit, input In, name, consequence, list string) error {
	f := web.FormOf(nil)
	_, ok := submit[S, Out](v, f, input)
	if ok {
		return v.done(list, "common.deleted", "Name", name)
	}
	return v.render(
		web.ConfirmDelete(
			f,
			name,
			consequence,
			web.Link{Label: "common.back", Path: strings.TrimSuffix(v.page.Path, "/delete")},
		),
	)
}
