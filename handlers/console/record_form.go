package console

import (
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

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
			items := postedItems(posted, f.Values[list])
			if !slices.Equal(items, f.Values[list]) {
				changed = true
				f.Values[list] = items
				err := setField(&input, list, fieldValue{items, true})
				if failure == nil {
					failure = err
				}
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
