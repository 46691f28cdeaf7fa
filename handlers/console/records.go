package console

import (
	"cmp"
	"net/http"
	"slices"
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

func onRecord[T any](get func(*visit) (T, error), handle func(*visit, T) error) func(*visit) error {
	return func(v *visit) error {
		record, err := get(v)
		if err != nil {
			return err
		}
		return handle(v, record)
	}
}

// maxFilterText is what the operations take as a part of a name.
const maxFilterText = 200

// bestMatches is how many results a search by relevance offers.
const bestMatches = 50

func (v *visit) searchText() string {
	return model.Head(strings.TrimSpace(v.query("q")), maxFilterText)
}

// recordsWanted is the page of a list that the URL asks for, newest first.
func (v *visit) recordsWanted() agent.Paging {
	window := v.window()
	return agent.Paging{Contains: v.searchText(), Newest: true, Limit: window.Limit, Offset: window.Offset}
}

const revisionField = "if_revision"

// recordForm starts the edit of a stored record. lists names its lists of text.
func recordForm(record any, lists ...string) *web.Form {
	f := web.FormOf(record)
	f.Values[revisionField] = f.Values["revision"]
	for _, name := range lists {
		if strings.ContainsAny(strings.Join(f.Values[name], ""), "\r\n") {
			f.Separate(name)
		}
	}
	return f
}

// saveRecord is submit for agent data. An edit sends only the fields that were changed, so that an
// imported value which the operation would refuse or tidy stays; one that changes nothing is not run.
func saveRecord[S, Out any, In op.Input[S, Out]](v *visit, f *web.Form, input In) (output Out, ok bool) {
	if v.r.Method != http.MethodPost {
		return output, false
	}
	editing := f.Values.Has(revisionField)
	changed := !editing
	var failure error
	for name, posted := range v.r.PostForm {
		if list, separate := strings.CutSuffix(name, web.ItemSuffix); separate {
			f.Separate(list)
			if items := postedItems(posted, f.Values[list]); !slices.Equal(items, f.Values[list]) {
				changed, f.Values[list] = true, items
				failure = cmp.Or(failure, setField(&input, list, fieldValue{items, true}))
			}
		} else if name != namespaceField && !sameAsShown(posted, f.Values[name]) {
			changed = true
		} else if editing && name != revisionField {
			delete(v.r.PostForm, name)
		}
	}
	if !v.decode(f, &input) || !v.accept(f, failure) {
		return output, false
	}
	if !changed {
		return output, true
	}
	output, err := do[S, Out](v, input)
	return output, v.accept(f, err)
}

// sameAsShown reports whether a control came back as it was sent.
func sameAsShown(posted, shown []string) bool {
	if len(posted) > 1 {
		// Ticked boxes follow the hidden value that stands for none.
		posted = slices.DeleteFunc(slices.Clone(posted[1:]), func(text string) bool { return text == "" })
	}
	return browserText.Replace(strings.Join(posted, "\n")) == browserText.Replace(strings.Join(shown, "\n"))
}

// postedItems reads a list that has a control for each item. An item that was left or made blank is dropped.
func postedItems(posted, shown []string) (items []string) {
	for i, text := range posted {
		if i < len(shown) && sameAsShown([]string{text}, shown[i:i+1]) {
			items = append(items, shown[i])
		} else if strings.TrimSpace(text) != "" {
			items = append(items, browserText.Replace(text))
		}
	}
	return items
}

// deleteRecord asks, and then deletes. It goes back to the record's page, or on to the list.
func deleteRecord[S, Out any, In op.Input[S, Out]](v *visit, input In, name, consequence, list string) error {
	f := web.FormOf(nil)
	if v.r.Method == http.MethodPost {
		if _, err := do[S, Out](v, input); v.accept(f, err) {
			return v.done(list, "common.deleted", "Name", name)
		}
	}
	return v.render(web.ConfirmDelete(f, name, consequence, web.Link{Label: "common.back", Path: strings.TrimSuffix(v.page.Path, "/delete")}))
}
