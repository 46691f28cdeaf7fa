package portable

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

const maxName = 64

var (
	// acceptedName is Anthropic's rule for the properties at a schema's root.
	acceptedName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	refusedRun   = regexp.MustCompile(`[^a-zA-Z0-9_.-]+`)
)

// AcceptedName reports whether every client takes a name, of a tool or of an argument.
func AcceptedName(name string) bool { return acceptedName.MatchString(name) }

// renameProperties gives the root's properties names that every client accepts, and returns their real names.
func renameProperties(schema jsontext.Value) (_ jsontext.Value, originals map[string]string) {
	properties := wire.Member(schema, "properties")
	listedAs := newNames(properties)
	if len(listedAs) == 0 {
		return schema, nil
	}
	originals = map[string]string{}
	renamed := []byte{'{'}
	for name, property := range wire.Members(properties) {
		if listed, ok := listedAs[name]; ok {
			originals[listed] = name
			property = describe(asObject(property), "(Sent as "+name+")")
			name = listed
		}
		renamed = wire.AppendMember(renamed, name, property)
	}
	schema = wire.WithMember(schema, "properties", append(renamed, '}'))
	required := mapElements(wire.Member(schema, "required"), func(_ string, name jsontext.Value) jsontext.Value {
		if listed, ok := listedAs[wire.Text(name)]; ok {
			return wire.Quote(listed)
		}
		return name
	})
	return wire.WithMember(schema, "required", required), originals
}

// newNames maps each refused name to its plain characters, with a hash wherever those are not enough. No
// name depends on the order of the properties, so that a reordered schema cannot swap two.
func newNames(properties jsontext.Value) map[string]string {
	listedAs := map[string]string{}
	wanted := map[string]int{}
	for name := range wire.Members(properties) {
		plain := name
		if !AcceptedName(name) {
			plain = strings.Trim(refusedRun.ReplaceAllString(name, "_"), "_")
			listedAs[name] = plain
		}
		wanted[plain]++
	}
	for name, plain := range listedAs {
		if wanted[plain] > 1 || !AcceptedName(plain) {
			digest := sha256.Sum256([]byte(name))
			listedAs[name] = strings.TrimPrefix(fmt.Sprintf("%.*s_arg%x", maxName-12, plain, digest[:4]), "_")
		}
	}
	return listedAs
}
