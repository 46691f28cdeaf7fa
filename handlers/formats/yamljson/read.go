// Package yamljson carries documents between YAML and JSON, keeping the order of fields, the
// digits of numbers and the line that each value came from.
package yamljson

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/catflap/catflap/handlers/formats/loose"

	"github.com/catflap/catflap/db/model"
)

const (
	maxDepth = 128
	// maxGrowth bounds what aliases may multiply a file to.
	maxGrowth = 100
)

// Document is a YAML or JSON file, as JSON.
type Document struct {
	JSON jsontext.Value
	// source is kept to find lines, which only an error needs.
	source []byte
}

// Parse reads one YAML or JSON document.
func Parse(file []byte) (*Document, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(source) {
		return nil, loose.ErrNotUTF8
	}
	value := jsontext.Value(source)
	if value.IsValid() {
		return &Document{JSON: value, source: source}, nil
	}
	root, err := parseYAML(source)
	if err != nil {
		return nil, err
	}
	c := converter{limit: maxGrowth*len(source) + 1<<20}
	if err := c.value(root, 0); err != nil {
		return nil, err
	}
	return &Document{JSON: c.out, source: source}, nil
}

func parseYAML(source []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, model.Problemf("yamljson.empty", "the file is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explain(err)
		case document.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, model.Problemf("yamljson.second_document",
				"line %d: a second document begins; a file holds only one", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

type converter struct {
	out   []byte
	limit int
	// merged counts the members that merge keys have pulled in, which take work even when they add nothing to out.
	merged int
}

func (c *converter) value(node *yaml.Node, depth int) error {
	if depth > maxDepth {
		return model.Problemf("yamljson.too_deep", "line %d: nested deeper than the limit of %d", node.Line, maxDepth)
	}
	if len(c.out)+c.merged > c.limit {
		return model.Problemf("yamljson.alias_growth",
			"line %d: aliases make the file more than %d times larger", node.Line, maxGrowth)
	}
	node = resolve(node)
	switch node.Kind {
	case yaml.MappingNode:
		members, err := c.members(node, depth)
		if err != nil {
			return err
		}
		return c.list('{', '}', len(members)/2, func(i int) error {
			c.text(members[2*i].Value)
			c.out = append(c.out, ':')
			return c.value(members[2*i+1], depth+1)
		})
	case yaml.SequenceNode:
		return c.list('[', ']', len(node.Content), func(i int) error { return c.value(node.Content[i], depth+1) })
	default:
		c.scalar(node)
		return nil
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (c *converter) list(opening, closing byte, length int, item func(int) error) error {
	c.out = append(c.out, opening)
	for i := range length {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		if err := item(i); err != nil {
			return err
		}
	}
	c.out = append(c.out, closing)
	return nil
}

// members returns a mapping's names and values in turn, with those of its merge keys.
func (c *converter) members(mapping *yaml.Node, depth int) ([]*yaml.Node, error) {
	if mapping.Kind != yaml.MappingNode || depth > maxDepth || c.merged > c.limit {
		return nil, model.Problemf("yamljson.bad_merge",
			"line %d: << must merge a mapping, and not endlessly", mapping.Line)
	}
	var members, merges []*yaml.Node
	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		name := resolve(mapping.Content[i])
		value := mapping.Content[i+1]
		switch {
		case name.ShortTag() == "!!merge" && resolve(value).Kind == yaml.SequenceNode:
			merges = append(merges, resolve(value).Content...)
		case name.ShortTag() == "!!merge":
			merges = append(merges, value)
		case name.Kind != yaml.ScalarNode:
			return nil, model.Problemf("yamljson.name_not_text",
				"line %d: a field's name must be text; put quotes around a value that starts with {", name.Line)
		case seen[name.Value]:
			return nil, model.Problemf("yamljson.given_twice", "line %d: %s is given twice", name.Line, name.Value)
		default:
			members = append(members, name, value)
			seen[name.Value] = true
		}
	}
	for _, merge := range merges {
		inherited, err := c.members(resolve(merge), depth+1)
		if err != nil {
			return nil, err
		}
		c.merged += len(inherited) + 1
		for i := 0; i < len(inherited); i += 2 {
			name := inherited[i].Value
			if !seen[name] {
				members = append(members, inherited[i], inherited[i+1])
				seen[name] = true
			}
		}
	}
	return members, nil
}

// scalar writes a number only where JSON could spell it the same: 0123 and 1_000 stay text.
func (c *converter) scalar(node *yaml.Node) {
	tag := node.ShortTag()
	switch {
	case tag == "!!null":
		c.out = append(c.out, "null"...)
	case tag == "!!bool" && jsontext.Value(strings.ToLower(node.Value)).IsValid():
		c.out = append(c.out, strings.ToLower(node.Value)...)
	case (tag == "!!int" || tag == "!!float") && jsontext.Value(node.Value).IsValid():
		c.out = append(c.out, node.Value...)
	default:
		c.text(node.Value)
	}
}

func (c *converter) text(text string) {
	c.out, _ = jsontext.AppendQuote(c.out, text) // The parser has refused bad UTF-8.
}
