package shape

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

const (
	// rootPath is the whole result, and rawPath the same as plain text, which reaches what no other path can.
	rootPath = "."
	rawPath  = "#"
	// maxDepth keeps finding a path linear in the size of the result.
	maxDepth = 32
	// maxMainPath, in characters, fits in the smallest page.
	maxMainPath = 60
)

// document is a result as it is stored: valid UTF-8, and if it is JSON, without spaces or needless escapes.
type document struct {
	text   string
	isJSON bool
}

func appendNormalized(dst, body []byte) (text []byte, isJSON bool) {
	if isContainer(body) {
		compact, err := jsontext.AppendFormat(dst, body,
			jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		if err == nil {
			return compact, true
		}
	}
	if !utf8.Valid(body) {
		body = bytes.ToValidUTF8(body, []byte("\uFFFD"))
	}
	return append(dst, body...), false
}

// entry is an item of a list, named by its position, or a member of an object.
type entry struct {
	// quotedName and memberName are empty in a list.
	quotedName, memberName string
	position               int
	gjson.Result
}

func (e entry) name() string {
	if e.quotedName == "" {
		return strconv.Itoa(e.position)
	}
	return e.memberName
}

func entries(container gjson.Result) iter.Seq2[int, entry] {
	return func(yield func(int, entry) bool) {
		if container.Type != gjson.JSON {
			return
		}
		position := -1
		container.ForEach(func(key, value gjson.Result) bool {
			position++
			if key.Type == gjson.String {
				return yield(position, entry{key.Raw, key.Str, position, value})
			}
			return yield(position, entry{position: position, Result: value})
		})
	}
}

// child finds the first entry of a name. Its position is -1 if there is none.
func child(container gjson.Result, name string) (gjson.Result, int) {
	for position, e := range entries(container) {
		if e.name() == name {
			return e.Result, position
		}
	}
	return gjson.Result{}, -1
}

// place is a value and the names that lead to it.
type place struct {
	gjson.Result
	names []string
}

// main is the list or text that makes up most of a result, as items does in {"total":9,"items":[…]}.
// It is the whole result if there is none.
func (d document) main() place {
	root := place{Result: gjson.Parse(d.text)}
	at := root
	for at.IsObject() {
		var largest entry
		for _, e := range entries(at.Result) {
			if len(e.Raw) > len(largest.Raw) {
				largest = e
			}
		}
		at = place{largest.Result, append(at.names, largest.name())}
		if len(at.Raw) < len(d.text)/2 || length(quote(pathOf(at.names))) > maxMainPath {
			return root
		}
	}
	return at
}

func (d document) find(path string) (place, error) {
	at := place{Result: gjson.Parse(d.text), names: namesOf(path)}
	if len(at.names) > maxDepth {
		return at, model.Invalid("path", "shape.path_too_deep", "should have at most %d names", maxDepth)
	}
	for _, name := range at.names {
		inner, position := child(at.Result, name)
		switch {
		case position >= 0:
			at.Result = inner
		case at.IsArray():
			return at, model.Invalid("path", "shape.no_such_item",
				"a list has no item %q; give a position from 0, or pick from every item with fields",
				model.Head(name, 60))
		default:
			return at, model.Invalid("path", "shape.no_such_member",
				"there is no %q there; the path . shows the whole result", model.Head(name, 60))
		}
	}
	return at, nil
}

var (
	bracketed       = regexp.MustCompile(`\[(\d+)\]`)
	pointerEscape   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescape = strings.NewReplacer("~1", "/", "~0", "~")
)

// namesOf reads items.3.body, $.items[3].body, or a JSON Pointer, which can spell any name.
func namesOf(path string) []string {
	if pointer, ok := strings.CutPrefix(path, "/"); ok {
		names := strings.Split(pointer, "/")
		for i, name := range names {
			names[i] = pointerUnescape.Replace(name)
		}
		return names
	}
	names := strings.FieldsFunc(bracketed.ReplaceAllString(path, ".$1"), func(r rune) bool { return r == '.' })
	if len(names) > 0 && names[0] == "$" {
		return names[1:]
	}
	return names
}

func pathOf(names []string) string {
	dotted := strings.Join(names, ".")
	if dotted != "" && dotted != rawPath && slices.Equal(namesOf(dotted), names) {
		return dotted
	}
	var pointer strings.Builder
	for _, name := range names {
		pointer.WriteString("/" + pointerEscape.Replace(name))
	}
	return pointer.String()
}

// length is in characters, as a budget is.
func length(text string) int { return utf8.RuneCountInString(text) }

// fits does not count a text that is plainly too long.
func fits(text string, room int) bool {
	return len(text) <= room || (len(text) <= room*utf8.UTFMax && length(text) <= room)
}

func quote(text string) string { return string(jsonString([]byte(text))) }
