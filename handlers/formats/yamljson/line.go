package yamljson

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Line finds a field such as "servers.0.name", or else the nearest thing around it.
func (d *Document) Line(field string) int {
	node, err := parseYAML(d.source)
	if err != nil {
		return 1
	}
	line := node.Line
	for node != nil && field != "" {
		var name *yaml.Node
		name, node, field = child(resolve(node), field)
		if name != nil {
			line = name.Line
		}
	}
	return line
}

// child follows the first step of a dotted path. Names may themselves hold dots.
func child(node *yaml.Node, path string) (name, value *yaml.Node, rest string) {
	if node.Kind == yaml.SequenceNode {
		step, rest, _ := strings.Cut(path, ".")
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i], rest
		}
		return nil, nil, ""
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		if rest, ok := strings.CutPrefix(path+".", node.Content[i].Value+"."); ok {
			return node.Content[i], node.Content[i+1], strings.TrimSuffix(rest, ".")
		}
	}
	return nil, nil, ""
}
