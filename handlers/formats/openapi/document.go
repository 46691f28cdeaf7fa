// Package openapi turns an OpenAPI 3 or Swagger 2 document into tool specs and route rules.
// It reads only the parts that the chosen operations use, so that a fault in one operation costs only that
// operation, and no file unless it is given a Location.
package openapi

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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

// ErrNoOperations is returned for a document that is cut short, or only holds what others refer to.
var ErrNoOperations = model.Problemf("openapi.no_operations", "it describes no operations; is the file complete?")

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
	// objects indexes each object that a reference has led through.
	objects  map[position]object
	schemas  map[string]*schema
	pairs    map[[2]*schema]*schema
	location Location
	parts    map[string]part
	// size is the bytes of the document and of the parts read so far.
	size int64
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

func (o *operation) reads() bool {
	return slices.Contains([]string{"GET", "HEAD", "OPTIONS", "QUERY"}, o.method)
}

var versionField = regexp.MustCompile(`(?m)^(\s*\{\s*)?["']?(openapi|swagger)["']?\s*:\s*["']?\d`)

// Looks reports, without parsing it, whether UTF-8 text names a version of OpenAPI.
func Looks(text []byte) bool { return versionField.Match(text) }

// Parse reads a document in JSON or YAML.
func Parse(file []byte) (*Document, error) { return ParseAt(file, Location{}) }

// ParseAt is Parse for a document on disk, whose references may lead to other files in its folder.
func ParseAt(file []byte, location Location) (*Document, error) {
	if len(file) > MaxSize {
		return nil, model.Problemf("openapi.too_large", "it is larger than the limit of %d MiB", MaxSize>>20)
	}
	parsed, err := yamljson.Parse(file)
	if err != nil {
		return nil, model.Problemf("openapi.unreadable", "it is not valid JSON or YAML: %w", err)
	}
	d := &Document{
		root: objectOf(gjson.ParseBytes(parsed.JSON)), schemas: map[string]*schema{}, pairs: map[[2]*schema]*schema{},
		location: location, parts: map[string]part{}, size: int64(len(file)),
	}
	d.objects = map[position]object{{}: d.root}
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
	info, _ := d.follow(d.root["info"]) // A document can do without its title.
	d.Title = strings.TrimSpace(info.Get("title").String())
	d.readSchemes()
	paths, err := d.follow(d.root["paths"])
	if err != nil {
		return nil, err
	}
	for path, item := range members(paths) {
		if !strings.HasPrefix(path, "x-") {
			d.readPath(path, item)
		}
	}
	for name := range members(d.root["webhooks"]) {
		d.unread = append(d.unread, Result{Operation: "webhook " + name, Skipped: model.Phrasef("openapi.webhook",
			"a webhook is a call that the API makes, not one that it takes")})
	}
	if len(d.operations)+len(d.unread) == 0 {
		return nil, ErrNoOperations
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
		value, err := d.follow(value)
		if err != nil {
			d.unread = append(d.unread,
				Result{Operation: strings.ToUpper(method) + " " + path, Skipped: model.PhraseOf(err)})
			return
		}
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
