// Package portable mends a tool's listing so that every MCP client accepts it. Several clients drop
// all of a server's tools when one has a schema that they dislike. What needs no mending keeps its bytes.
package portable

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// Input is a tool's input schema as clients are shown it. It accepts all that the original does.
type Input struct {
	Schema jsontext.Value
	// originals holds the real name of each argument that is listed under another.
	originals map[string]string
}

// MendInput mends an input schema, whose root is an object.
func MendInput(schema jsontext.Value) Input {
	schema = flattenRoot(schema)
	schema, originals := renameProperties(schema)
	return Input{mendSchema(schema), originals}
}

// Restore gives a call's arguments their real names. One that already has it is left alone.
func (in Input) Restore(arguments jsontext.Value) jsontext.Value {
	if len(in.originals) == 0 || arguments.Kind() != '{' || !arguments.IsValid() {
		return arguments
	}
	restored := []byte{'{'}
	for name, value := range wire.Members(arguments) {
		if original, renamed := in.originals[name]; renamed {
			name = original
		}
		restored = wire.AppendMember(restored, name, value)
	}
	return append(restored, '}')
}

// MendListing mends an entry of tools/list, and gives it the input schema that MendInput made.
func MendListing(listing, inputSchema jsontext.Value) jsontext.Value {
	return mapMembers(listing, func(name string, value jsontext.Value) jsontext.Value {
		switch name {
		case "inputSchema":
			return inputSchema
		case "outputSchema":
			value = mendOutput(value)
		case "annotations":
			value = mapMembers(value, annotationKinds.keep)
		}
		return toolKinds.keep(name, value)
	})
}
