package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

// argument is one of a tool's arguments. Its placement holds the name on the wire.
type argument struct {
	model.Placement
	name     string
	schema   *schema
	required bool
}

// parameter is a parameter object with its reference followed.
type parameter struct {
	in, name string
	source   gjson.Result
	fields   object
}

// ownHeaders are set by the request itself, whatever a document says.
var ownHeaders = []string{
	"Accept", "Accept-Encoding", "Connection", "Content-Length", "Content-Type", "Expect", "Host", "Transfer-Encoding",
}

// inherited finds a field in the operation, its path, or else the document.
func (t *tool) inherited(name string) gjson.Result {
	for _, level := range []object{t.fields, t.item} {
		value := level[name]
		if value.Get("0").Exists() || (value.IsArray() && name == "security") {
			return value
		}
	}
	return t.root[name]
}

// place is where a parameter goes, spelled so that equal places compare equal.
func place(in, name string) model.Placement {
	if in == string(model.InHeader) {
		name = http.CanonicalHeaderKey(name)
	}
	return model.Placement{In: model.Place(in), Name: name}
}

// parameters lists those of the path and the operation, which overrides them, and any that only the path's
// template has.
func (t *tool) parameters() ([]parameter, error) {
	var list []parameter
	at := map[model.Placement]int{}
	for _, source := range slices.Concat(t.item["parameters"].Array(), t.fields["parameters"].Array()) {
		source, err := t.follow(source)
		if err != nil {
			return nil, err
		}
		fields := objectOf(source)
		p := parameter{fields["in"].String(), fields["name"].String(), source, fields}
		if p.in == "" || (p.name == "" && p.in != "body") {
			return nil, model.Problemf("openapi.incomplete_parameter", `a parameter lacks its "name" or "in"`)
		}
		if i, overrides := at[place(p.in, p.name)]; overrides {
			list[i] = p
		} else {
			at[place(p.in, p.name)] = len(list)
			list = append(list, p)
		}
	}
	for _, match := range placeholder.FindAllStringSubmatch(t.path, -1) {
		if _, declared := at[place("path", match[1])]; !declared {
			source := gjson.Parse(`{"type":"string"}`)
			at[place("path", match[1])] = len(list)
			list = append(list, parameter{"path", match[1], source, objectOf(source)})
		}
	}
	return list, nil
}

func (t *tool) addParameters(parameters []parameter, base string) error {
	for _, p := range parameters {
		where := place(p.in, p.name)
		switch {
		case p.in == "body" || p.in == "formData" || t.supplied[where]:
		case where.In == model.InHeader && slices.Contains(ownHeaders, where.Name):
		case where == place("header", "Authorization"):
			t.note("openapi.authorization_parameter",
				"its Authorization parameter is not an argument; give that header with the import")
		case where.In == model.InPath && !strings.Contains(t.path, "{"+p.name+"}"):
			t.note("openapi.unused_path_parameter",
				"its path parameter %s is left out, because the path has no place for it", p.name)
		case where.In == model.InQuery && (fixesQuery(t.path, p.name) || fixesQuery(base, p.name)):
		case !slices.Contains([]model.Place{model.InPath, model.InQuery, model.InHeader, model.InCookie}, where.In):
			return model.Problemf("openapi.unknown_place",
				"its parameter %s is in %q, which is not a place that Catflap can fill", p.name, p.in)
		default:
			a, err := t.argumentOf(p, where.In)
			if err != nil {
				return err
			}
			t.arguments = append(t.arguments, a)
		}
	}
	return nil
}

// fixesQuery reports whether a base URL or, against the specification, a path has a query that sets a parameter.
func fixesQuery(address, name string) bool {
	_, query, _ := strings.Cut(address, "?")
	return strings.Contains("&"+query+"=", "&"+name+"=")
}

func (t *tool) argumentOf(p parameter, in model.Place) (argument, error) {
	a := argument{
		Placement: model.Placement{In: in, Name: p.name}, required: p.fields["required"].Bool() || in == model.InPath,
	}
	source := p.source // In Swagger 2 a parameter is its own schema.
	if p.fields["schema"].Exists() {
		source = p.fields["schema"]
	}
	for mediaType, content := range members(p.fields["content"]) {
		source = content.Get("schema")
		if model.IsJSON(mediaType) {
			a.Style = model.StyleJSON
		}
	}
	var err error
	if a.schema, err = t.described(&schema{name: p.name, source: source},
		p.fields["description"].String()); err != nil {
		return a, err
	}
	if a.Style == "" {
		t.setStyle(&a, p.fields)
	}
	return a, nil
}

// described loads a schema, and gives it the description that its use has, if there is one.
func (t *tool) described(s *schema, description string) (*schema, error) {
	if err := t.load(s, 0); err != nil {
		return nil, err
	}
	return &schema{ready: true, shape: shape{
		base: s.core(), description: cmp.Or(brief(description, maxSchemaText), s.description),
		defaultValue: s.defaultValue, nullable: s.nullable,
	}}, nil
}

var collectionFormats = map[string]model.Style{
	"ssv": model.StyleSpaces, "tsv": model.StyleTabs, "pipes": model.StylePipes,
}

// setStyle reads style and explode, or Swagger's collectionFormat. It sets none where a route sends the same without.
func (t *tool) setStyle(a *argument, fields object) {
	usual := model.StyleForm
	if a.In == model.InPath || a.In == model.InHeader {
		usual = model.StyleSimple
	}
	style := cmp.Or(model.Style(fields["style"].String()), usual)
	explode := fields["explode"].Bool() || (style == model.StyleForm && !fields["explode"].Exists())
	format := fields["collectionFormat"].String()
	if t.swagger {
		style = cmp.Or(collectionFormats[format], usual)
		explode = format == "multi"
	}
	types := a.schema.core().types
	mayBeObject := len(types) == 0 || slices.Contains(types, "object")
	switch {
	case style == model.StyleLabel || style == model.StyleMatrix:
	case !mayBeObject && !slices.Contains(types, "array"):
		return
	case !mayBeObject && style == usual && (explode || (a.In != model.InQuery && a.In != model.InBody)):
		return
	case style == "cookie" || (style == model.StyleSimple && usual == model.StyleForm):
		style = usual
	}
	a.Style = style
	a.Explode = explode && style != model.StyleDeep
}

// dropRepeatedOptions keeps only the body's copy of an option that a DELETE takes in the query too. Kubernetes
// ignores the query once there is a body, so a dry run asked for there would really delete.
func (t *tool) dropRepeatedOptions() {
	if t.method != http.MethodDelete {
		return
	}
	inBody := map[string]string{}
	for _, a := range t.arguments {
		if a.In == model.InBody {
			inBody[a.Name] = a.schema.description
		}
	}
	t.arguments = slices.DeleteFunc(t.arguments, func(a argument) bool {
		description := a.schema.description
		return a.In == model.InQuery && !a.required && description != "" && description == inBody[a.Name]
	})
}

// nameArguments gives each argument a name that is safe and its own, and returns the schema of them all.
func (t *tool) nameArguments() *schema {
	// The body's members choose first, and a parameter of the same name says where it goes: path_id.
	taken := namer{}
	for _, inBody := range []bool{true, false} {
		for i := range t.arguments {
			a := &t.arguments[i]
			if (a.In == model.InBody) == inBody {
				t.nameArgument(a, taken)
			}
		}
	}
	root := &schema{ready: true, shape: shape{types: []string{"object"}}}
	root.groups = []group{{"additionalProperties", []child{{schema: cmp.Or(t.others, nothing)}}}}
	t.Rule.Arguments = map[string]model.Placement{}
	for _, a := range t.arguments {
		if a.required && (t.Rule.ConvertType != model.ConvertNone || (a.In != model.InBody && a.In != model.AsBody)) {
			a.schema = t.neverEmpty(&a)
			t.relax(&a)
		}
		root.properties = append(root.properties, child{a.name, a.schema})
		if a.required {
			root.required = append(root.required, a.name)
		}
		placement := a.Placement
		if a.Name == a.name || a.In == model.AsBody || (a.In == model.InPath && a.Style != model.StyleMatrix) {
			placement.Name = ""
		}
		// A route that places nothing sends the arguments on as they came, which costs least.
		if placement != (model.Placement{In: model.InBody}) &&
			(placement != model.Placement{In: model.InQuery} || t.Rule.ConvertType != model.ConvertURL) {
			t.Rule.Arguments[a.name] = placement
		}
	}
	return root
}

func (t *tool) nameArgument(a *argument, taken namer) {
	name := argumentName(a.Name)
	resembled := name != a.Name && slices.ContainsFunc(t.arguments,
		func(other argument) bool { return other.Name != a.Name && safeName(other.Name) == safeName(a.Name) })
	if name == "" || resembled { // The description is then the model's best clue.
		a.schema.description = strings.TrimSpace(a.Name + "\n" + a.schema.description)
	}
	if name != "" && taken[name] > 0 && a.In != model.InBody && a.In != model.AsBody {
		name = shorten(string(a.In) + "_" + name)
	}
	a.name = taken.unique(name, "argument")
}

// neverEmpty is for a required argument outside JSON, where null, [] and {} would be sent as nothing at all.
func (t *tool) neverEmpty(a *argument) *schema {
	plain := &schema{ready: true, shape: a.schema.core().shape}
	plain.description = a.schema.description
	plain.defaultValue = a.schema.defaultValue
	plain.nullable = false
	plain.types = slices.DeleteFunc(slices.Clone(plain.types), func(name string) bool { return name == "null" })
	plain.enum = slices.DeleteFunc(slices.Clone(plain.enum), func(c choice) bool { return c.value == "null" })
	var keyword string
	switch {
	case a.Style == model.StyleJSON || a.In == model.AsBody:
	case plain.is("array"):
		keyword = "minItems"
	case plain.is("object") && len(plain.required) == 0 &&
		(a.In != model.InBody || (t.Rule.ConvertType == model.ConvertForm && a.Style != "")):
		keyword = "minProperties"
	}
	if keyword != "" && !slices.ContainsFunc(plain.limits, func(l limit) bool { return l.keyword == keyword }) {
		plain.limits = append(slices.Clip(plain.limits), limit{keyword, gjson.Parse("1")})
	}
	return plain
}

var nothing = &schema{ready: true, shape: shape{never: true}}
