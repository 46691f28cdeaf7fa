// Package openapi turns an OpenAPI 3 or Swagger 2 document into tool specs and route rules.
// It reads nothing but the bytes that it is given, and only the parts that the chosen operations use,
// so that a fault in one operation costs only that operation.
package openapi

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/yamljson"
)

const (
	// MaxSize is the limit on a document.
	MaxSize = 64 << 20
	// maxDepth bounds chains of references, and the nesting of a schema.
	maxDepth = 48
)

// ErrNotOpenAPI is returned for YAML or JSON of another kind.
var ErrNotOpenAPI = model.Problemf("openapi.not_openapi",
	`it is not an OpenAPI document: it has no "openapi" or "swagger" field`)

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// Document is a parsed document. It is not safe for concurrent use.
type Document struct {
	Title string
	// Schemes are the ways of signing in that it describes.
	Schemes []Scheme

	swagger bool
	// hasNullable is set for the versions before 3.1, and strayNullable when a later one has used that keyword.
	hasNullable, strayNullable bool

	root       object
	operations []*operation
	// unread holds a skipped result for each path or webhook whose operations cannot be tools.
	unread []Result
	// objects indexes each object that a reference has led through, by its JSON pointer.
	objects map[string]object
	schemas map[string]*schema
	pairs   map[[2]*schema]*schema
	// scratch is where each tool's schema is written before it is copied out at its exact size.
	scratch []byte
}

// object is a JSON object whose members are still text.
type object map[string]gjson.Result

func objectOf(value gjson.Result) object {
	o := object{}
	for name, member := range members(value) {
		o[name] = member
	}
	return o
}

// members yields the members of an object in order, and nothing for any other value.
func members(value gjson.Result) func(func(string, gjson.Result) bool) {
	return func(yield func(string, gjson.Result) bool) {
		if value.IsObject() {
			value.ForEach(func(name, member gjson.Result) bool { return yield(name.Str, member) })
		}
	}
}

func texts(list gjson.Result) []string {
	var all []string
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

// operation is one method of one path.
type operation struct {
	method, path string
	// item holds what the path's operations share.
	item, fields object
	tags         []string
}

func (o *operation) label() string { return o.method + " " + o.path }

var versionField = regexp.MustCompile(`(?m)^(\s*\{\s*)?["']?(openapi|swagger)["']?\s*:\s*["']?\d`)

// Looks reports, without parsing it, whether UTF-8 text names a version of OpenAPI.
func Looks(text []byte) bool { return versionField.Match(text) }

// Parse reads a document in JSON or YAML.
func Parse(file []byte) (*Document, error) {
	if len(file) > MaxSize {
		return nil, model.Problemf("openapi.too_large", "it is larger than the limit of %d MiB", MaxSize>>20)
	}
	parsed, err := yamljson.Parse(file)
	if err != nil {
		return nil, model.Problemf("openapi.unreadable", "it is not valid JSON or YAML: %w", err)
	}
	d := &Document{
		root: objectOf(gjson.ParseBytes(parsed.JSON)), schemas: map[string]*schema{}, pairs: map[[2]*schema]*schema{},
	}
	d.objects = map[string]object{"": d.root}
	version := cmp.Or(d.root["openapi"].String(), d.root["swagger"].String())
	switch {
	case version == "":
		return nil, ErrNotOpenAPI
	case version[0] == '2':
		d.swagger = true
	case version[0] != '3':
		return nil, model.Problemf("openapi.unknown_version",
			"it is version %s of OpenAPI; versions 2 and 3 can be read", fmt.Sprintf("%.20s", version))
	}
	d.hasNullable = d.swagger || version == "3" || strings.HasPrefix(version, "3.0")
	d.Title = strings.TrimSpace(d.root["info"].Get("title").String())
	d.readSchemes()
	for path, item := range members(d.root["paths"]) {
		if !strings.HasPrefix(path, "x-") {
			d.readPath(path, item)
		}
	}
	for name := range members(d.root["webhooks"]) {
		d.unread = append(d.unread, Result{Operation: "webhook " + name, Skipped: model.Phrasef("openapi.webhook",
			"a webhook is a call that the API makes, not one that it takes")})
	}
	if len(d.operations)+len(d.unread) == 0 {
		return nil, model.Problemf("openapi.no_operations", "it describes no operations; is the file complete?")
	}
	return d, nil
}

func (d *Document) readPath(path string, item gjson.Result) {
	item, err := d.follow(item)
	if err != nil {
		d.unread = append(d.unread, Result{Operation: path, Skipped: model.PhraseOf(err)})
		return
	}
	shared := objectOf(item)
	add := func(method string, value gjson.Result) {
		fields := objectOf(value)
		d.operations = append(d.operations,
			&operation{strings.ToUpper(method), path, shared, fields, texts(fields["tags"])})
	}
	for method, value := range members(item) {
		if slices.Contains(methods, strings.ToLower(method)) {
			add(method, value)
		}
	}
	for method, value := range members(shared["additionalOperations"]) {
		add(method, value)
	}
}

// Tag is a group of operations.
type Tag struct {
	Name       string `json:"name"`
	Operations int    `json:"operations"`
}

// Tags lists the tags that operations carry, in order of first use.
func (d *Document) Tags() []Tag {
	var tags []Tag
	at := map[string]int{}
	for _, o := range d.operations {
		for _, name := range o.tags {
			if _, seen := at[name]; !seen {
				at[name] = len(tags)
				tags = append(tags, Tag{Name: name})
			}
			tags[at[name]].Operations++
		}
	}
	return tags
}

// follow returns the value that a reference object leads to, or the value itself.
func (d *Document) follow(value gjson.Result) (gjson.Result, error) {
	for range maxDepth {
		reference := value.Get(`\$ref`)
		if reference.Type != gjson.String {
			return value, nil
		}
		var err error
		if value, _, err = d.lookup(reference.Str); err != nil {
			return value, err
		}
	}
	return value, model.Problemf("openapi.circular_ref", "its $ref leads round in a circle")
}

// lookup finds what a $ref names, and the last step of its pointer.
func (d *Document) lookup(reference string) (value gjson.Result, name string, err error) {
	pointer, inside := strings.CutPrefix(reference, "#")
	if !inside {
		return value, "", model.Problemf("openapi.outside_ref",
			"$ref %s leads outside the document, and no other file or host is read; bundle the document into one file",
			fmt.Sprintf("%.200q", reference))
	}
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	at := ""
	for name = range jsontext.Pointer(pointer).Tokens() {
		parent, indexed := d.objects[at]
		if !indexed {
			parent = objectOf(value)
			if value.IsArray() {
				for i, item := range value.Array() {
					parent[strconv.Itoa(i)] = item
				}
			}
			d.objects[at] = parent
		}
		value = parent[name]
		at = string(jsontext.Pointer(at).AppendToken(name))
		if !value.Exists() {
			break
		}
	}
	if !value.Exists() {
		return value, "", model.Problemf("openapi.dangling_ref",
			"$ref %s names nothing in the document", fmt.Sprintf("%.200q", reference))
	}
	return value, name, nil
}
