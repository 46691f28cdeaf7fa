package openapi

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// addFormData takes Swagger's form fields, which are parameters.
func (t *tool) addFormData(parameters []parameter, consumes []string) error {
	offers := func(wanted string) bool {
		return slices.ContainsFunc(consumes, func(mediaType string) bool { return essence(mediaType) == wanted })
	}
	t.Rule.ConvertType = model.ConvertForm
	if offers(multipartType) && !offers(formType) {
		t.Rule.ConvertType = model.ConvertMultipart
	}
	for _, p := range parameters {
		if p.in != "formData" {
			continue
		}
		a, err := t.argumentOf(p, model.InBody)
		if err != nil {
			return err
		}
		if t.takeAsFile(&a, "") {
			t.Rule.ConvertType = model.ConvertMultipart
		}
		t.arguments = append(t.arguments, a)
	}
	return nil
}

// encodeField says how a form's field is sent. Its style, if it has one, wins over its content type.
func (t *tool) encodeField(a *argument, encoding object) {
	contentType := strings.TrimSpace(encoding["contentType"].String())
	isMultipart := t.Rule.ConvertType == model.ConvertMultipart
	switch {
	case isMultipart && t.takeAsFile(a, contentType):
		a.ContentType = contentType
	case encoding["style"].Exists() || encoding["explode"].Exists():
		t.setStyle(a, encoding)
	case isMultipart:
		a.ContentType = contentType
		item, _ := t.itemOf(a.schema.core())
		if item.is("object") && contentType != "" && !strings.Contains(contentType, "json") &&
			!strings.Contains(contentType, "*") {
			a.schema = t.withItem(a.schema, "As "+contentType)
			t.note("openapi.field_as_text",
				"its field %q is %s, which is taken as text and not checked", a.Name, contentType)
		}
	case model.IsJSON(contentType):
		a.Style = model.StyleJSON
	}
}

// itemOf is the schema of each part that a field becomes.
func (t *tool) itemOf(core *schema) (item *schema, isList bool) {
	items := core.group("items")
	if items != nil && t.load(items[0].schema, 0) == nil {
		return items[0].core(), true
	}
	return core, false
}

// withItem puts text in the place of a field's schema, or of its items if it is a list.
func (t *tool) withItem(field *schema, hint string) *schema {
	if _, isList := t.itemOf(field.core()); isList {
		return textList(field.description, hint, field.core().limits)
	}
	return textSchema(field.description, hint)
}

func textList(description, hint string, limits []limit) *schema {
	return &schema{ready: true, shape: shape{
		types: []string{"array"}, description: description, limits: limits,
		groups: []group{{"items", []child{{schema: textSchema("", hint)}}}},
	}}
}

// takeAsFile turns into Base64 text an argument that is a file, a list of them, or a choice of those.
func (t *tool) takeAsFile(a *argument, contentType string) bool {
	core := a.schema.core()
	choices := slices.Concat(core.group("oneOf"), core.group("anyOf"))
	choices = slices.DeleteFunc(choices, func(c child) bool { return c.schema == null })
	if len(choices) == 0 || core.file {
		choices = []child{{schema: core}}
	}
	hint := fileHint
	if contentType != "" {
		hint += ". Of type " + contentType
	}
	files := textSchema(a.schema.description, hint)
	for _, choice := range choices {
		if t.load(choice.schema, 0) != nil {
			return false
		}
		item, isList := t.itemOf(choice.core())
		// Since 3.1 a file may have no schema at all.
		if !item.file && !choice.core().file && (!item.unconstrained() || !isBinary(contentType)) {
			return false
		}
		if isList {
			files = textList(a.schema.description, hint, choice.core().limits)
		}
	}
	a.schema = files
	a.Style = model.StyleFile
	a.Explode = false
	return true
}
