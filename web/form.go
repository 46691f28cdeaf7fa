package web

import (
	"context"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// Form is what a form shows: its values, by the JSON names of an operation's input, and why it was refused.
type Form struct {
	Values url.Values
	Error  *model.Error
	// placed is set once a field has shown Error.
	placed bool
}

// FormOf starts a form from an entity or an operation's input; nil starts it empty. A nested
// field is named parent.child, and the parent holds the whole as JSON.
func FormOf(entity any) *Form {
	f := &Form{Values: url.Values{}}
	encoded, err := json.Marshal(entity, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // Entities came through JSON, or are about to.
	}
	f.fill("", encoded)
	return f
}

func (f *Form) fill(name string, value jsontext.Value) {
	var members map[string]jsontext.Value
	var items []jsontext.Value
	var texts []string
	var text string
	switch {
	case value.Kind() == 'n':
	case json.Unmarshal(value, &text) == nil:
		f.Values.Set(name, text)
	case json.Unmarshal(value, &texts) == nil:
		f.Values[name] = texts
	default:
		if json.Unmarshal(value, &items) == nil {
			for i, item := range items {
				f.fill(name+"."+strconv.Itoa(i), item)
			}
		} else if json.Unmarshal(value, &members) == nil {
			for member, item := range members {
				f.fill(strings.TrimPrefix(name+"."+member, "."), item)
			}
		}
		f.Values.Set(name, IndentJSON(value))
	}
}

// IndentJSON lays JSON out for reading, keeping its order and digits. Other text comes back as it is.
func IndentJSON(value []byte) string {
	indented := jsontext.Value(value).Clone()
	if indented.Indent(jsontext.WithIndent("  ")) != nil {
		return string(value)
	}
	return string(indented)
}

// Get is a field's value; a list has an item on each line.
func (f *Form) Get(name string) string { return strings.Join(f.Values[name], "\n") }

// problem is the form's error if it blames this field or a part of it. The field's label stands for its name.
func (f *Form) problem(ctx context.Context, name string) model.Phrase {
	if !f.blames(name) {
		return model.Phrase{}
	}
	f.placed = true
	part := strings.TrimPrefix(strings.TrimPrefix(f.Error.Field, name), ".")
	index, err := strconv.Atoi(part)
	if err != nil {
		return model.NewError(f.Error.Code, part, f.Error.Reason).Translatable()
	}
	return model.Verbatim(T(ctx, "common.item_problem", "Number", index+1, "Problem", Translate(ctx, f.Error.Reason)))
}

// blames reports whether the form's error is about one of these fields, or a part of one.
func (f *Form) blames(names ...string) bool {
	return f.Error != nil &&
		slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(f.Error.Field+".", name+".") })
}

// needsOpen reports whether a fold holds a field that is filled in or refused.
func (f *Form) needsOpen(names ...string) bool {
	return f.blames(names...) || slices.ContainsFunc(names, func(name string) bool { return f.Get(name) != "" })
}

// field is one labelled control.
type field struct {
	name, id, label, hint, class string
	problem                      model.Phrase
	attrs                        templ.Attributes
}

// Option adjusts a field.
type Option func(*field)

// Options that take no value.
var (
	Required  = Attr("required", true)
	Autofocus = Attr("autofocus", true)
	// Mono is for code and identifiers.
	Mono Option = func(f *field) {
		f.class += " mono"
		f.attrs["spellcheck"] = "false"
		f.attrs["autocapitalize"] = "none"
	}
	// Tall gives a text area room for a document.
	Tall Option = func(f *field) { f.class += " tall" }
)

// Attr sets any attribute of the control, such as placeholder, min or hx-get.
func Attr[V string | bool](name string, value V) Option {
	return func(f *field) { f.attrs[name] = value }
}

// Labelled gives a field a label and hint that come from data, not from a catalogue.
func Labelled(label, hint string) Option {
	return func(f *field) {
		f.label = label
		f.hint = hint
	}
}

// ID is for a name that two forms on one page share.
func ID(id string) Option { return func(f *field) { f.id = id } }

func (f *Form) field(ctx context.Context, name string, label Msg, options []Option) *field {
	control := &field{
		name: name, id: "field-" + name, label: T(ctx, label), hint: hintOf(ctx, label),
		problem: f.problem(ctx, name), class: "input", attrs: templ.Attributes{},
	}
	for _, option := range options {
		option(control)
	}
	if control.problem.Text != "" {
		control.attrs["aria-invalid"] = "true"
	}
	if control.problem.Text != "" || control.hint != "" {
		control.attrs["aria-describedby"] = control.id + "-note"
	}
	return control
}

// body renders a form's fields ahead of time: only then is it known whether one of them has
// shown the error, which must otherwise stand above them all.
func (f *Form) body() templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		fields := templ.GetChildren(ctx)
		ctx = templ.ClearChildren(ctx)
		html, err := templ.ToGoHTML(ctx, fields)
		return f.around(templ.Raw(html, err)).Render(ctx, w)
	})
}

func postPath(ctx context.Context, path string) string {
	if path == "" {
		return Here(ctx)
	}
	return path
}
