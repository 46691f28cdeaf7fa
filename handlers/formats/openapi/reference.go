package openapi

import (
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

var errCircularReference = model.Problemf("openapi.circular_ref", "its $ref leads round in a circle")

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
	return value, errCircularReference
}

// lookup finds what a $ref names, and the last step of its pointer or else the name of its file.
func (d *Document) lookup(reference string) (value gjson.Result, name string, err error) {
	file, pointer, local := d.locate(reference, d.location.Name)
	if !local {
		return value, "", model.Problemf("openapi.outside_ref",
			"$ref %s leads outside the document; only the command line reads other files, and only those beside it",
			fmt.Sprintf("%.200q", reference))
	}
	if file != "" {
		if value, err = d.part(file); err != nil {
			return value, "", err
		}
		name = strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	at := position{file: file}
	for name = range jsontext.Pointer(pointer).Tokens() {
		if value, err = d.member(at, value, name); err != nil {
			return value, "", err
		}
		at.pointer = at.pointer.AppendToken(name)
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

// position is a place in the document, whose file is empty, or in one of its parts.
type position struct {
	file    string
	pointer jsontext.Pointer
}

// member takes one step of a pointer. A split document may have a reference in place of a whole section.
func (d *Document) member(at position, parent gjson.Result, name string) (gjson.Result, error) {
	index, indexed := d.objects[at]
	if indexed {
		return index[name], nil
	}
	index = objectOf(parent)
	if parent.IsArray() {
		for i, item := range parent.Array() {
			index[strconv.Itoa(i)] = item
		}
	}
	d.objects[at] = index // Before following, so that a reference that leads back here ends.
	if len(index) == 1 && index["$ref"].Type == gjson.String {
		section, err := d.follow(parent)
		if err != nil {
			delete(d.objects, at)
			return section, err
		}
		d.objects[at] = objectOf(section)
	}
	return d.objects[at][name], nil
}
