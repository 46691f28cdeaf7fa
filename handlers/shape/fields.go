// Package shape fits a tool's result to a model's context: it keeps only some fields, and holds a result to a
// budget while the rest stays within reach. It works on raw JSON, so numbers keep their digits and members their order.
package shape

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

const (
	maxFields     = 500
	maxFieldBytes = 500
)

// Fields says which members of JSON to keep. A nil *Fields keeps them all.
type Fields struct {
	// members has a nil value for a member that is kept whole.
	members map[string]*Fields
	// initials has the first byte of each member. Most names fail on it, and need no lookup.
	initials [256]bool
}

// ParseFields reads dotted paths, such as user.login. It gives nil for none.
func ParseFields(paths []string) (*Fields, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if len(paths) > maxFields {
		return nil, model.Invalid("fields", "shape.too_many_fields", "should name at most %d fields", maxFields)
	}
	root := newFields()
	for _, path := range paths {
		names := strings.Split(path, ".")
		if slices.Contains(names, "") || len(path) > maxFieldBytes {
			return nil, model.Invalid("fields", "shape.bad_field",
				"%q should be names joined by dots, such as user.login", model.Head(path, 100))
		}
		root.add(names)
	}
	return root, nil
}

func newFields() *Fields { return &Fields{members: map[string]*Fields{}} }

func (f *Fields) set(name string, inner *Fields) {
	f.members[name] = inner
	f.initials[name[0]] = true
}

func (f *Fields) add(names []string) {
	if len(names) == 1 {
		f.set(names[0], nil)
		return
	}
	inner, known := f.members[names[0]]
	if !known {
		inner = newFields()
		f.set(names[0], inner)
	}
	if inner != nil {
		inner.add(names[1:])
	}
}

// member says whether a member is kept, and what of it. A name with dots in it is matched as it is written.
func (f *Fields) member(name []byte) (inner *Fields, kept bool) {
	first, rest, dotted := bytes.Cut(name, []byte("."))
	inner, kept = f.members[string(first)]
	if !dotted {
		return inner, kept
	}
	if inner == nil {
		return nil, false
	}
	return inner.member(rest)
}

// quotedMember is member for a name as JSON spells it.
func (f *Fields) quotedMember(name jsontext.Value) (inner *Fields, kept bool) {
	initial := name[1]
	if initial < utf8.RuneSelf && initial != '\\' && !f.initials[initial] {
		return nil, false
	}
	return f.member(unquoted(name))
}

// Cut keeps the fields of JSON text. Lists are walked through, and a value that has no members stays as it is.
// Text that is not one JSON object or list is returned unchanged.
func (f *Fields) Cut(text []byte) []byte {
	if f == nil || !isContainer(text) {
		return text
	}
	r := newReader(text)
	defer r.free()
	cut, err := f.appendCut(make([]byte, 0, len(text)/4), r)
	if err != nil || !r.atEnd() {
		return text
	}
	return cut
}

// appendCut reads one value, in one pass.
func (f *Fields) appendCut(dst []byte, r *reader) ([]byte, error) {
	kind := r.PeekKind()
	if f == nil || (kind != '{' && kind != '[') {
		value, err := r.ReadValue()
		return appendCompact(dst, value), err
	}
	if _, err := r.ReadToken(); err != nil {
		return nil, err
	}
	dst = append(dst, byte(kind))
	empty := len(dst)
	for r.hasMore() {
		inner := f
		var name jsontext.Value
		var err error
		if kind == '{' {
			if name, err = r.ReadValue(); err != nil {
				return nil, err
			}
			var kept bool
			inner, kept = f.quotedMember(name)
			if !kept {
				if _, err := r.ReadValue(); err != nil {
					return nil, err
				}
				continue
			}
		}
		if len(dst) > empty {
			dst = append(dst, ',')
		}
		if name != nil {
			dst = append(append(dst, name...), ':')
		}
		if dst, err = inner.appendCut(dst, r); err != nil {
			return nil, err
		}
	}
	end, err := r.ReadToken()
	return append(dst, byte(end.Kind())), err
}
