package console

import (
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

// recordPages are the pages that each kind of agent data has. get reads the record that the path's {id} names.
type recordPages[T any] struct {
	list, create       func(*visit) error
	get                func(*visit) (T, error)
	show, edit, remove func(*visit, T) error
}

func (p recordPages[T]) at(path string) []Route {
	return []Route{
		page(path, model.WebRead, p.list),
		form(path+"/new", model.WebWrite, p.create),
		page(path+"/{id}", model.WebRead, onRecord(p.get, p.show)),
		form(path+"/{id}/edit", model.WebWrite, onRecord(p.get, p.edit)),
		form(path+"/{id}/delete", model.WebWrite, onRecord(p.get, p.remove)),
	}
}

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
	if _, ok := submit[S, Out](v, f, input); ok {
		return v.done(list, "common.deleted", "Name", name)
	}
	return v.render(web.ConfirmDelete(f, name, consequence, web.Link{Label: "common.back", Path: strings.TrimSuffix(v.page.Path, "/delete")}))
}
