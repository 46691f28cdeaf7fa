package yamljson

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

const (
	indent = "  "
	// pieceBytes bounds the JSON that one encoder is given, since it keeps a hundred times as much until it is closed.
	pieceBytes = 16 << 10
)

// Write writes a JSON value as block YAML that Parse reads back to the same value.
func Write(w io.Writer, value jsontext.Value) error {
	text, err := encodeInPieces(value)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// isOnePiece holds for a value that is small, or has no entries to be split into.
func isOnePiece(value jsontext.Value) bool {
	if len(value) <= pieceBytes || (value.Kind() != '{' && value.Kind() != '[') {
		return true
	}
	inside := bytes.TrimSpace(bytes.TrimSpace(value)[1:])
	return len(inside) <= 1
}

func encodeInPieces(value jsontext.Value) (text []byte, err error) {
	if isOnePiece(value) {
		return encode(value)
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	encodeEntry := encodeItem
	if value.Kind() == '{' {
		encodeEntry = encodeMember
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		piece, err := encodeEntry(decoder)
		if err != nil {
			return nil, err
		}
		text = append(text, piece...)
	}
	return text, nil
}

func encodeItem(decoder *jsontext.Decoder) ([]byte, error) {
	item, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if isOnePiece(item) {
		return encode(fmt.Appendf(nil, "[%s]", []byte(item)))
	}
	block, err := encodeInPieces(item)
	return append([]byte("- "), bytes.TrimPrefix(indented(block), []byte(indent))...), err
}

func encodeMember(decoder *jsontext.Decoder) ([]byte, error) {
	quoted, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	name := string(quoted)
	value, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if isOnePiece(value) {
		return encode(fmt.Appendf(nil, "{%s:%s}", name, []byte(value)))
	}
	key, err := encode(fmt.Appendf(nil, "{%s:0}", name))
	if err != nil {
		return nil, err
	}
	block, err := encodeInPieces(value)
	return slices.Concat(bytes.TrimSuffix(key, []byte(" 0\n")), []byte("\n"), indented(block)), err
}

func indented(block []byte) (text []byte) {
	for line := range bytes.Lines(block) {
		if len(line) > 1 {
			text = append(text, indent...)
		}
		text = append(text, line...)
	}
	return text
}

func encode(value jsontext.Value) ([]byte, error) {
	node, err := toNode(jsontext.NewDecoder(bytes.NewBuffer(value)))
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(len(indent))
	if err := encoder.Encode(node); err != nil {
		return nil, err
	}
	err = encoder.Close()
	return text.Bytes(), err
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
		// It also ends lines at Unicode's other breaks, which indented does not know.
		text := []byte(node.Value)
		if len(bytes.TrimLeft(text, " \t\r\n")) != len(text) || node.Value == "<<" ||
			strings.ContainsAny(node.Value, "\r\u0085\u2028\u2029") {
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
