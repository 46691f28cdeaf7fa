package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

const (
	maxSchemaText = 600
	// intOrString is the format by which Kubernetes widens a string, since Swagger 2 has no choice of types.
	intOrString = "int-or-string"
)

// schema is a node in the graph of a document's schemas. Each is read once, when first needed.
type schema struct {
	// name is that of the component or property.
	name   string
	source gjson.Result
	// parts are the two schemas that this one combines, when it has no source.
	parts          []*schema
	reading, ready bool
	err            error
	shape
}

// shape is what a schema says, as JSON Schema 2020-12 would, with allOf merged.
type shape struct {
	// base is set when the schema only refers to another; then only the next four fields apply.
	base         *schema
	description  string
	defaultValue string // as JSON
	nullable     bool
	readOnly     bool

	never, file bool
	// overlaps is set when a discriminator, not the alternatives' own rules, tells them apart.
	overlaps   bool
	types      []string
	enum       []choice
	limits     []limit
	properties []child
	required   []string
	groups     []group
}

// choice is a value of an enum, as JSON, and what it stands for.
type choice struct{ value, label string }

// limit is a keyword whose value holds no schema.
type limit struct {
	keyword string
	value   gjson.Result
}

type child struct {
	name string
	*schema
}

// group is a keyword that holds schemas.
type group struct {
	keyword  string
	children []child
}

// groupForms gives the JSON form of each group: a list of schemas, named ones, or a single one.
var groupForms = map[string]byte{
	"allOf": '[', "anyOf": '[', "oneOf": '[', "prefixItems": '[', "patternProperties": '{', "dependentSchemas": '{',
	"items": '1', "additionalProperties": '1', "propertyNames": '1', "contains": '1', "not": '1', "if": '1',
	"then": '1', "else": '1',
}

var (
	counts = []string{"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}
	// typeNames includes what generators write in place of JSON Schema's own names.
	typeNames = map[string]string{
		"string": "string", "file": "string", "integer": "integer", "int": "integer", "long": "integer",
		"number": "number",
		"float":  "number", "double": "number", "boolean": "boolean", "bool": "boolean", "array": "array",
		"object": "object", "null": "null",
	}
)

// core is the schema that holds the rules.
func (s *schema) core() *schema { return cmp.Or(s.base, s) }

func (s *shape) group(keyword string) []child {
	for _, g := range s.groups {
		if g.keyword == keyword {
			return g.children
		}
	}
	return nil
}

func (s *shape) dropGroup(keyword string) {
	s.groups = slices.DeleteFunc(s.groups, func(g group) bool { return g.keyword == keyword })
}

// is reports whether the type, apart from null, is just this one.
func (s *shape) is(name string) bool {
	return slices.Contains(s.types, name) &&
		!slices.ContainsFunc(s.types, func(t string) bool { return t != name && t != "null" })
}

func (s *shape) unconstrained() bool {
	return s.base == nil && !s.never &&
		len(s.types)+len(s.enum)+len(s.limits)+len(s.properties)+len(s.required)+len(s.groups) == 0
}

var errCircular = model.Problemf("openapi.circular_schema", "a schema is defined as itself, or through too many others")

// load reads a schema, and those that it is made of, but not those of its properties and items.
func (d *Document) load(s *schema, depth int) error {
	if s.ready {
		return s.err
	}
	if s.reading || depth > maxDepth {
		return errCircular
	}
	s.reading = true
	s.err = d.read(s, depth+1)
	s.reading = false
	s.ready = true
	return s.err
}

func (d *Document) named(reference string) (*schema, error) {
	identity := d.identity(reference)
	known := d.schemas[identity]
	if known != nil {
		return known, nil
	}
	source, name, err := d.lookup(reference)
	if err != nil {
		return nil, err
	}
	d.schemas[identity] = &schema{name: name, source: source}
	return d.schemas[identity], nil
}

func (d *Document) read(s *schema, depth int) error {
	s.never = s.source.Type == gjson.False
	fields := objectOf(s.source)
	s.readAnnotations(fields)
	if s.nullable && !d.hasNullable {
		s.nullable = false
		d.strayNullable = true
	}
	s.readTypes(fields)
	s.readLimits(fields)
	s.readChildren()

	parts := s.parts
	reference := fields["$ref"]
	if reference.Type == gjson.String {
		target, err := d.named(reference.Str)
		if err != nil {
			return err
		}
		parts = append(parts, target)
	}
	for _, part := range s.group("allOf") {
		parts = append(parts, part.schema)
	}
	s.dropGroup("allOf")
	parts = append(parts, s.simplifyAlternatives()...)
	if err := d.combine(s, parts, depth); err != nil {
		return err
	}
	if s.nullable && s.base == nil {
		s.allowNull()
	}
	return nil
}

func (s *schema) readAnnotations(fields object) {
	s.description = brief(fields["description"].String(), maxSchemaText)
	title := fields["title"].String()
	if s.description == "" && letters(title) != letters(s.name) {
		s.description = brief(title, maxSchemaText)
	}
	fallback := fields["default"]
	if fallback.Type != gjson.Null {
		s.defaultValue = fallback.Raw
	}
	s.nullable = fields["nullable"].Bool() || fields["x-nullable"].Bool()
	s.readOnly = fields["readOnly"].Bool()
	s.overlaps = fields["discriminator"].Exists()
	s.file = fields["type"].Str == "file" || fields["format"].Str == "binary" ||
		fields["contentEncoding"].Str == "binary" ||
		(isBinary(fields["contentMediaType"].Str) && !fields["contentEncoding"].Exists())
}

// letters keeps only letters and digits, in lower case, so that the title Item Id equals the name item_id.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// brief trims text, and cuts it to a number of characters.
func brief(text string, length int) string {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	for at := range text {
		length--
		if length < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

func (s *schema) readTypes(fields object) {
	for _, name := range texts(fields["type"]) {
		name = typeNames[strings.ToLower(cmp.Or(name, "null"))]
		if name != "" && !slices.Contains(s.types, name) {
			s.types = append(s.types, name)
		}
	}
	if fields["format"].Str == intOrString || fields["x-kubernetes-int-or-string"].Bool() {
		s.types = union([]string{"integer", "string"}, s.types)
	}
	values := fields["enum"].Array()
	only := fields["const"]
	if only.Exists() {
		values = []gjson.Result{only}
	}
	seen := map[string]bool{}
	for _, value := range values {
		// Springfox repeats the items' enum on the array, where no value could match it.
		spelled := s.asOwnType(value)
		if !seen[spelled] && (!s.is("array") || value.IsArray()) {
			s.enum = append(s.enum, choice{value: spelled})
			seen[spelled] = true
		}
	}
	if s.defaultValue != "" {
		s.defaultValue = s.asOwnType(fields["default"])
	}
}

// asOwnType mends a value written as 1 for a string, or as "1" for a number, which no argument could equal.
func (s *shape) asOwnType(value gjson.Result) string {
	switch {
	case s.is("string") && (value.Type == gjson.Number || value.IsBool()):
		return quote(value.Raw)
	case value.Type != gjson.String:
		return value.Raw
	case (s.is("integer") || s.is("number")) && gjson.Valid(value.Str) && gjson.Parse(value.Str).Type == gjson.Number,
		s.is("boolean") && (value.Str == "true" || value.Str == "false"):
		return value.Str
	default:
		return quote(value.Str)
	}
}

var (
	vastExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)
	wholeNumber  = regexp.MustCompile(`^\d+(\.0+)?$`)
)

// number reads a limit even if it was written in quotes, but not one that no validator could hold.
func number(value gjson.Result) gjson.Result {
	if value.Type == gjson.String && gjson.Valid(value.Str) {
		value = gjson.Parse(value.Str)
	}
	if value.Type == gjson.Number && vastExponent.MatchString(value.Raw) {
		return gjson.Result{}
	}
	return value
}

func (s *schema) readLimits(fields object) {
	keep := func(keyword string, value gjson.Result) { s.limits = append(s.limits, limit{keyword, value}) }
	// Formats such as int32 tell a model nothing that the type does not.
	format := fields["format"]
	if format.Str != "" && format.Str != intOrString && !s.is("integer") && !s.is("number") && !s.file {
		keep("format", format)
	}
	pattern := fields["pattern"]
	if pattern.Str != "" {
		keep("pattern", pattern)
	}
	for _, keywords := range [][2]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}} {
		bound := number(fields[keywords[0]])
		exclusive := number(fields[keywords[1]])
		if exclusive.Type == gjson.True { // Before 3.1 it is a flag on the other keyword.
			bound, exclusive = gjson.Result{}, bound
		}
		for i, value := range []gjson.Result{bound, exclusive} {
			if value.Type == gjson.Number {
				keep(keywords[i], value)
			}
		}
	}
	step := number(fields["multipleOf"])
	if step.Num > 0 {
		keep("multipleOf", step)
	}
	for _, keyword := range counts {
		count := number(fields[keyword])
		if wholeNumber.MatchString(count.Raw) && (count.Num > 0 || strings.HasPrefix(keyword, "max")) {
			keep(keyword, count)
		}
	}
	unique := fields["uniqueItems"]
	if unique.Type == gjson.True {
		keep("uniqueItems", unique)
	}
	dependent := fields["dependentRequired"]
	if holdsNameLists(dependent) {
		keep("dependentRequired", dependent)
	}
	required := fields["required"]
	if required.IsArray() {
		s.required = union(nil, texts(required))
	}
}

func holdsNameLists(value gjson.Result) bool {
	for _, list := range members(value) {
		names := list.Array()
		if !list.IsArray() || len(union(nil, texts(list))) < len(names) ||
			slices.ContainsFunc(names, func(name gjson.Result) bool { return name.Type != gjson.String }) {
			return false
		}
	}
	return value.IsObject()
}

func (s *schema) readChildren() {
	for keyword, value := range members(s.source) {
		form := groupForms[keyword]
		if keyword == "items" && value.IsArray() {
			keyword = "prefixItems"
			form = '['
		}
		var children []child
		switch {
		case keyword == "properties" || form == '{':
			for name, member := range members(value) {
				children = append(children, child{name, &schema{name: name, source: member}})
			}
		case form == '[' && value.IsArray(), form == '1' && (value.IsObject() || value.IsBool()):
			for _, item := range value.Array() {
				children = append(children, child{schema: &schema{name: s.name, source: item}})
			}
		}
		if keyword == "properties" {
			s.properties = children
		} else if len(children) > 0 {
			s.groups = append(s.groups, group{keyword, children})
		}
	}
}
