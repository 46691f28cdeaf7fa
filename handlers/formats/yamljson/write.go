package yamljson

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// Write writes a JSON value as block YAML that Parse reads back to the same value.
func Write(w io.Writer, value jsontext.Value) error {
	root, err := toNode(jsontext.NewDecoder(bytes.NewBuffer(value)))
	if err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return err
	}
	return encoder.Close()
}

func toNode(decoder *jsontext.Decoder) (*yaml.Node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	kind := token.Kind()
	switch kind {
	case '"':
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: token.String()}
		// The library's block style does not survive leading white space, and a bare << would merge.
		text := []byte(node.Value)
		if len(bytes.TrimLeft(text, " \t\r\n")) != len(text) || node.Value == "<<" {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node, nil
	case '{', '[':
		node := &yaml.Node{Kind: yaml.MappingNode}
		closing := jsontext.Kind('}')
		if kind == '[' {
			node.Kind = yaml.SequenceNode
			closing = ']'
		}
		for decoder.PeekKind() != closing {
			item, err := toNode(decoder)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, item)
		}
		_, err := decoder.ReadToken()
		return node, err
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}, nil
	}
}
