package op

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// Pin is an argument that a server sets for every caller.
type Pin struct {
	Name  string
	Value jsontext.Value
	// SentAs is the name that an HTTP tool's route gives the argument, if it has another.
	SentAs string
}

// pins are those of one tool.
type pins struct {
	list []Pin
	// bySpelling is keyed by the plainSpelling of each name.
	bySpelling map[string]*Pin
	// nested are those of bySpelling that a query spells like a member of an object, as in filter[org].
	nested map[string]*Pin
	// schema is the tool's own, and declared holds the schema of each of its arguments that is not pinned.
	schema   jsontext.Value
	declared map[string]jsontext.Value
}

func newPins(list []Pin, schema jsontext.Value) *pins {
	p := &pins{list: list, schema: schema, bySpelling: map[string]*Pin{}, declared: declaredArguments(schema, schema)}
	p.nested = map[string]*Pin{}
	for i, pin := range list {
		delete(p.declared, pin.Name)
		sentAs := cmp.Or(pin.SentAs, pin.Name)
		p.bySpelling[plainSpelling(pin.Name)] = &list[i]
		p.bySpelling[plainSpelling(sentAs)] = &list[i]
		if strings.ContainsAny(sentAs, "[.") {
			p.nested[plainSpelling(sentAs)] = &list[i]
		}
	}
	return p
}

// plainSpelling is the same for names that some backend takes for one: those that differ in case,
// width, punctuation or percent escapes.
func plainSpelling(name string) string {
	unescaped, err := url.PathUnescape(name)
	if err == nil {
		name = unescaped
	}
	plain := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKC.String(name))
	if plain == "" {
		return name
	}
	return plain
}

// spelledBy finds the pin that a name could stand for, whole or as in owner[0] and owner.id.
func (p *pins) spelledBy(name string) *Pin {
	pin := p.bySpelling[plainSpelling(name)]
	end := strings.IndexAny(name, "[.\x00")
	if pin == nil && end > 0 {
		return p.bySpelling[plainSpelling(name[:end])]
	}
	return pin
}

// apply adds the pinned arguments to a caller's. It refuses other values for them, since to drop
// one would answer another question than was asked.
func (p *pins) apply(arguments jsontext.Value) (jsontext.Value, error) {
	merged := append(make([]byte, 0, len(arguments)+64), '{')
	for name, value := range wire.Members(arguments) {
		schema, declared := p.declared[name]
		if !declared {
			pin := p.spelledBy(name)
			if pin != nil && pin.Name == name && sameJSON(pin.Value, value) {
				continue
			}
			if pin != nil {
				return nil, pinned(name)
			}
		}
		if err := p.checkMembers(name, value, schema); err != nil {
			return nil, err
		}
		merged = wire.AppendMember(merged, name, value)
	}
	for _, pin := range p.list {
		merged = wire.AppendMember(merged, pin.Name, pin.Value)
	}
	return append(merged, '}'), nil
}

// checkMembers looks one level down, because a query or a form may spread an object's members
// among the arguments. A member that the object's schema names is a value of its own.
func (p *pins) checkMembers(argument string, object, schema jsontext.Value) error {
	for name, value := range wire.Members(object) {
		pin := p.spelledBy(name)
		if pin != nil && !sameJSON(pin.Value, value) && declaredArguments(p.schema, schema)[name] == nil {
			return pinned(argument + "." + name)
		}
	}
	for spelling, pin := range p.nested {
		inArgument, begins := strings.CutPrefix(spelling, plainSpelling(argument))
		if setsOther(object, spelling, pin) || (begins && setsOther(object, inArgument, pin)) {
			return pinned(cmp.Or(pin.SentAs, pin.Name))
		}
	}
	return nil
}

// setsOther reports whether an object has another value than the pin's where its members' names, joined, give spelling.
func setsOther(object jsontext.Value, spelling string, pin *Pin) bool {
	for name, value := range wire.Members(object) {
		rest, begins := strings.CutPrefix(spelling, plainSpelling(name))
		if !begins || name == "" {
			continue
		}
		if (rest == "" && !sameJSON(pin.Value, value)) || (rest != "" && setsOther(value, rest, pin)) {
			return true
		}
	}
	return false
}

func pinned(name string) error {
	return model.Invalid(model.Head(name, 200), "op.argument_pinned", "is set by this server; leave it out")
}

func sameJSON(a, b jsontext.Value) bool {
	if a.Kind() == '"' && b.Kind() == '"' {
		return wire.Text(a) == wire.Text(b)
	}
	return slices.Equal(a, b)
}

// declaredArguments maps the names of an object's properties to their schemas, those in its choices
// and behind its references into root too.
func declaredArguments(root, schema jsontext.Value) map[string]jsontext.Value {
	declared := map[string]jsontext.Value{}
	followed := map[string]bool{}
	for queue := []jsontext.Value{schema}; len(queue) > 0; queue = queue[1:] {
		for keyword, value := range wire.Members(queue[0]) {
			switch keyword {
			case "properties":
				for name, property := range wire.Members(value) {
					declared[name] = property
				}
			case "allOf", "anyOf", "oneOf":
				for _, branch := range wire.Items(value) {
					queue = append(queue, branch)
				}
			case "$ref":
				path, local := strings.CutPrefix(wire.Text(value), "#/")
				if local && !followed[path] {
					followed[path] = true
					queue = append(queue, wire.Member(root, strings.Split(path, "/")...))
				}
			}
		}
	}
	return declared
}
