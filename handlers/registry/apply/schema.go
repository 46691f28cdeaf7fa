package apply

import (
	"github.com/invopop/jsonschema"

	"github.com/catflap/catflap/handlers/op"
)

// FileSchema is the JSON Schema of the configuration file, for editors.
func FileSchema() *jsonschema.Schema {
	entry := op.Reflect[DocumentEntry]()
	entry.Version = ""
	schema := op.Reflect[Config]()
	schema.Title = "Catflap configuration file"
	tools := schema.Properties.Value("servers").Items.Properties.Value("tools")
	tools.Items = &jsonschema.Schema{If: &jsonschema.Schema{Required: []string{"openapi"}}, Then: entry, Else: tools.Items}
	allowBareValues(schema)
	return schema
}

// allowBareValues admits the numbers and flags that the file's reader takes as text, in maps and lists of texts.
func allowBareValues(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	for _, member := range []*jsonschema.Schema{schema.AdditionalProperties, schema.Items} {
		if member != nil && member.Type == "string" && member.Enum == nil {
			member.Type = ""
			member.AnyOf = []*jsonschema.Schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}}
		}
		allowBareValues(member)
	}
	allowBareValues(schema.Then)
	allowBareValues(schema.Else)
	if schema.Properties != nil {
		for property := range schema.Properties.ValuesFromOldest() {
			allowBareValues(property)
		}
	}
}
