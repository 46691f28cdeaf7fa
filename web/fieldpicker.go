package web

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// The picker offers this many fields, down to this depth. Others can be typed into the override.
const (
	maxPickedFields = 400
	maxPickedDepth  = 3
)

// FieldPicker chooses, on a real result, the fields that a tool keeps.
type FieldPicker struct {
	server string
	form   *Form
	// paths are in the order in which the result first has them, and sizes adds up the bytes of each.
	paths []string
	sizes map[string]int
	// Kept is the size of what the ticked fields keep.
	Kept int
}

// NewFieldPicker starts a picker for the tool at SOURCE/NAME.
func NewFieldPicker(server, origin string, sample jsontext.Value, ticked []string) *FieldPicker {
	p := &FieldPicker{server: server, form: FormOf(nil), sizes: map[string]int{}}
	p.form.Values.Set("tool", origin)
	p.form.Values.Set("sample", string(sample))
	p.form.Values["fields"] = ticked
	p.measure(sample, "", 0)
	// Saving must not drop a field only because this result lacks it.
	for _, path := range ticked {
		if !slices.Contains(p.paths, path) {
			p.paths = append(p.paths, path)
		}
	}
	return p
}

func (p *FieldPicker) measure(container jsontext.Value, prefix string, depth int) {
	if depth == maxPickedDepth {
		return
	}
	for name, value := range wire.Items(container) {
		if container.Kind() == '[' {
			if value.Kind() == '{' {
				p.measure(value, prefix, depth)
			}
			continue
		}
		path := prefix + name
		if p.sizes[path] == 0 {
			if len(p.paths) == maxPickedFields || slices.Contains(strings.Split(path, "."), "") {
				continue
			}
			p.paths = append(p.paths, path)
		}
		p.sizes[path] += len(name) + len(`"":,`) + len(value)
		p.measure(value, path+".", depth+1)
	}
}

// choices puts the outer fields first, so that those of a large member do not push them out of sight.
func (p *FieldPicker) choices() []Choice {
	choices := make([]Choice, len(p.paths))
	for i, path := range p.paths {
		choices[i] = Choice{Value: path, Label: path, Hint: bytesText(int64(p.sizes[path]))}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int {
		return strings.Count(a.Value, ".") - strings.Count(b.Value, ".")
	})
	return choices
}
