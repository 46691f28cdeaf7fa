package console

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/web"
)

// pairRows is a map of names to values, as a form holds it: in fields named LIST.N.name and LIST.N.value.
type pairRows []pairRow

type pairRow struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// rowsOfMap makes a row of each entry, and a spare one.
func rowsOfMap(values map[string]string) (rows pairRows) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rows = append(rows, pairRow{name, values[name]})
	}
	return append(rows, pairRow{})
}

func (rows pairRows) fromRows(list string) (map[string]string, error) {
	values := map[string]string{}
	for i, row := range rows {
		name := strings.TrimSpace(row.Name)
		control := fmt.Sprintf("%s.%d.name", list, i)
		if _, repeated := values[name]; repeated {
			return nil, model.Invalid(control, "console.taken", "is already taken")
		} else if name != "" {
			values[name] = row.Value
		} else if row.Value != "" && row.Value != model.Masked {
			return nil, model.Invalid(control, "console.empty", "must not be empty")
		}
	}
	return values, nil
}

// blame puts the form's error beside the row of that name, if there is one.
func (rows pairRows) blame(f *web.Form, list, name string) {
	at := slices.IndexFunc(rows, func(row pairRow) bool { return strings.TrimSpace(row.Name) == name })
	if at >= 0 {
		blameInstead(f, fmt.Sprintf("%s.%d.value", list, at))
	}
}
