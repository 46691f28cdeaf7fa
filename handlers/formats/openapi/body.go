package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	fileHint      = "File content in Base64, or data:TYPE;name=FILENAME;base64,CONTENT"
)

// body is an operation's request body in the one media type that its tool sends.
type body struct {
	mediaType, description string
	schema                 gjson.Result
	encodings              object
	required               bool
}

// essence is a media type without its parameters, in lower case.
func essence(mediaType string) string {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func isText(mediaType string) bool {
	mediaType = essence(mediaType)
	return strings.HasPrefix(mediaType, "text/") ||
		slices.ContainsFunc([]string{"xml", "yaml", "json", "graphql", "sql"},
			func(kind string) bool { return strings.HasSuffix(mediaType, kind) })
}

// isBinary is true only for types that are never text. Some, such as application/sdp, are neither binary nor text.
func isBinary(mediaType string) bool {
	return !isText(mediaType) && slices.ContainsFunc([]string{
		"image/", "audio/", "video/", "application/octet-stream", "application/pdf", "application/zip",
	},
		func(start string) bool { return strings.HasPrefix(essence(mediaType), start) })
}

// preferred picks the form of the body that a model's arguments fit best.
func (t *tool) preferred(offered []body) body {
	rank := func(b body) int {
		mediaType := essence(b.mediaType)
		return slices.Index([]bool{
			mediaType == jsonType, model.IsJSON(mediaType) && !strings.Contains(mediaType, "*") && !t.misfits(b),
			model.IsJSON(mediaType) || mediaType == "*/*",
			mediaType == formType, mediaType == multipartType, true,
		}, true)
	}
	return t.asPatch(slices.MinFunc(offered, func(a, b body) int { return cmp.Compare(rank(a), rank(b)) }))
}

func (t *tool) addBody(parameters []parameter) error {
	var offered []body
	consumes := texts(t.inherited("consumes"))
	at := slices.IndexFunc(parameters, func(p parameter) bool { return p.in == "body" })
	if at >= 0 {
		fields := parameters[at].fields
		if len(consumes) == 0 {
			consumes = []string{jsonType}
		}
		for _, mediaType := range consumes {
			offered = append(offered,
				body{mediaType, fields["description"].String(), fields["schema"], nil, fields["required"].Bool()})
		}
		return t.placeBody(t.preferred(offered))
	}
	if slices.ContainsFunc(parameters, func(p parameter) bool { return p.in == "formData" }) {
		return t.addFormData(parameters, consumes)
	}
	request, err := t.follow(t.fields["requestBody"])
	if err != nil {
		return err
	}
	for mediaType, content := range members(request.Get("content")) {
		offered = append(offered, body{
			mediaType, request.Get("description").String(), content.Get("schema"), objectOf(content.Get("encoding")),
			request.Get("required").Bool(),
		})
	}
	if len(offered) == 0 {
		return nil
	}
	return t.placeBody(t.preferred(offered))
}

func (t *tool) placeBody(b body) error {
	whole, err := t.described(&schema{name: "body", source: b.schema}, b.description)
	if err != nil {
		return err
	}
	a := argument{Placement: model.Placement{In: model.AsBody, Name: "body"}, schema: whole, required: b.required}
	core := whole.core()
	mediaType := essence(b.mediaType)
	t.Rule.ConvertType = model.ConvertNone
	switch {
	case mediaType == formType:
		t.Rule.ConvertType = model.ConvertForm
	case mediaType == multipartType:
		t.Rule.ConvertType = model.ConvertMultipart
	case strings.HasPrefix(mediaType, "multipart/"):
		return model.Problemf("openapi.other_multipart",
			"its body is %s, and of the multipart types only multipart/form-data can be sent", mediaType)
	case !model.IsJSON(mediaType) && (mediaType != "*/*" || core.file):
		t.placeRaw(a, b.mediaType)
		return nil
	case !strings.Contains(mediaType, "*") && mediaType != jsonType:
		t.Rule.ContentType = b.mediaType
	case b.required && !slices.Contains([]string{"POST", "PUT", "PATCH"}, t.method):
		t.Rule.ContentType = jsonType // So that even an empty object is sent.
	}
	if spread, err := t.spread(core, b.encodings); spread || err != nil {
		return err
	}
	if t.Rule.ConvertType != model.ConvertNone && len(core.types) > 0 && !slices.Contains(core.types, "object") {
		return model.Problemf("openapi.form_not_object",
			"its body is a form, but its schema is not an object with named fields")
	}
	t.arguments = append(t.arguments, a)
	return nil
}

// placeRaw makes one argument of a body that is neither JSON nor a form.
func (t *tool) placeRaw(a argument, mediaType string) {
	if !strings.Contains(mediaType, "*") {
		t.Rule.ContentType = mediaType
	} else if isText(mediaType) {
		t.Rule.ContentType = "text/plain"
	}
	core := a.schema.core()
	switch {
	case !isText(mediaType) && (core.file || !core.is("string")):
		a.Style = model.StyleFile
		a.schema = textSchema(a.schema.description, fileHint)
	case core.file || !core.is("string"):
		a.schema = textSchema(a.schema.description, "The body, as "+t.Rule.ContentType)
		t.note("openapi.body_as_text", "its body is %s, which is taken as text and not checked", mediaType)
	}
	t.arguments = append(t.arguments, a)
}

func textSchema(description, hint string) *schema {
	return &schema{
		ready: true, shape: shape{types: []string{"string"}, description: strings.TrimSpace(description + "\n" + hint)},
	}
}

// spread makes an argument of each property of a plain object, which models fill more reliably than a nested one.
func (t *tool) spread(core *schema, encodings object) (bool, error) {
	isForm := t.Rule.ConvertType != model.ConvertNone
	// A form's fields need their own styles, so it is spread even at the cost of rules that span fields.
	spansFields := slices.ContainsFunc(core.groups,
		func(g group) bool { return g.keyword != "additionalProperties" }) ||
		slices.ContainsFunc(core.limits, func(l limit) bool { return l.keyword != "format" })
	if len(core.properties) == 0 || (len(core.types) > 0 && !core.is("object")) || (spansFields && !isForm) {
		return false, nil
	}
	for _, property := range core.properties {
		if err := t.load(property.schema, 0); err != nil {
			return false, err
		}
	}
	properties, requiredNames := core.writable()
	required := map[string]bool{}
	for _, name := range requiredNames {
		required[name] = true
	}
	for _, property := range properties {
		a := argument{
			Placement: model.Placement{In: model.InBody, Name: property.name}, required: required[property.name],
		}
		a.schema, _ = t.described(property.schema, "") // Loaded above.
		delete(required, property.name)
		encoding := objectOf(encodings[property.name])
		switch {
		case !isForm && a.schema.core().file:
			t.note("openapi.file_in_json",
				"its field %q is a file inside a JSON body, so it is sent as text; the API may expect "+
					"multipart/form-data", a.Name)
		case isForm:
			t.encodeField(&a, encoding)
		}
		t.arguments = append(t.arguments, a)
	}
	for _, name := range requiredNames {
		if required[name] { // Required, yet not described.
			t.arguments = append(t.arguments, argument{
				Placement: model.Placement{In: model.InBody, Name: name}, schema: &schema{ready: true}, required: true,
			})
		}
	}
	others := core.group("additionalProperties")
	if others != nil {
		t.others = others[0].schema
	} else if spansFields {
		t.others = &schema{ready: true}
	}
	return true, nil
}
