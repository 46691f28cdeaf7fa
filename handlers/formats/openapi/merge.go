package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var alternatives = []string{"oneOf", "anyOf"}

// simplifyAlternatives writes a choice of constants as an enum, and "this or null" as nullable.
// It returns the alternative that is left alone, if one is.
func (s *schema) simplifyAlternatives() (only []*schema) {
	for _, keyword := range alternatives {
		branches := s.group(keyword)
		others := slices.DeleteFunc(slices.Clone(branches), func(c child) bool { return meansNull(c.source) })
		constants := constantsOf(others)
		switch {
		case len(others) == 0:
			continue
		case len(constants) > 0 && len(s.enum) == 0:
			s.enum = constants
		case len(others) == 1:
			only = append(only, others[0].schema)
		case len(others) < len(branches):
			s.groups = append(slices.DeleteFunc(s.groups, func(g group) bool { return g.keyword == keyword }),
				group{keyword, others})
			s.nullable = s.nullable || len(s.types) == 0 || slices.Contains(s.types, "null")
			continue
		default:
			continue
		}
		s.dropGroup(keyword)
		s.nullable = s.nullable ||
			(len(others) < len(branches) && (len(s.types) == 0 || slices.Contains(s.types, "null")))
	}
	return only
}

// meansNull knows {type: null}, and the bare {nullable: true} that stands for it in 3.0.
func meansNull(source gjson.Result) bool {
	fields := objectOf(source)
	return fields["type"].Str == "null" || (len(fields) == 1 && fields["nullable"].Bool())
}

// constantsOf returns nothing unless every branch is one constant.
func constantsOf(branches []child) []choice {
	var constants []choice
	for _, branch := range branches {
		fields := objectOf(branch.source)
		value := fields["const"]
		values := fields["enum"].Array()
		if len(values) == 1 {
			value = values[0]
		}
		if !value.Exists() || value.Type == gjson.JSON || fields["$ref"].Exists() {
			return nil
		}
		label := fields["title"].String()
		if label == "" || letters(label) == letters(value.String()) {
			label = fields["description"].String()
		}
		constants = append(constants, choice{new(shape).asOwnType(value), brief(label, maxSchemaText/4)})
	}
	return constants
}

// combine merges the rules of parts into s.
func (d *Document) combine(s *schema, parts []*schema, depth int) error {
	var rules []*schema
	nullable := len(parts) > 0
	for _, part := range parts {
		if err := d.load(part, depth); err != nil {
			return err
		}
		s.description = cmp.Or(s.description, part.description)
		s.defaultValue = cmp.Or(s.defaultValue, part.defaultValue)
		s.readOnly = s.readOnly || part.readOnly
		core := part.core()
		if core.unconstrained() {
			s.nullable = s.nullable || part.nullable // As in allOf: [$ref, {nullable: true}].
			continue
		}
		nullable = nullable && part.nullable
		if !slices.Contains(rules, core) {
			rules = append(rules, core)
		}
	}
	s.nullable = s.nullable || (nullable && len(rules) > 0 && s.unconstrained())
	if len(rules) == 1 && s.unconstrained() {
		s.base = rules[0]
		return nil
	}
	for _, rule := range rules {
		d.merge(s, &rule.shape)
	}
	return nil
}

func (d *Document) merge(s *schema, other *shape) {
	s.never = s.never || other.never
	s.file = s.file || other.file
	s.overlaps = s.overlaps || other.overlaps
	s.types = commonTypes(s.types, other.types)
	s.enum = commonChoices(s.enum, other.enum)
	s.required = union(s.required, other.required)
	for _, l := range other.limits {
		at := slices.IndexFunc(s.limits, func(own limit) bool { return own.keyword == l.keyword })
		switch {
		case at < 0:
			s.limits = append(s.limits, l)
		case l.value.Type == gjson.Number &&
			strings.Contains(strings.ToLower(l.keyword), "min") == (l.value.Num > s.limits[at].value.Num):
			s.limits[at] = l
		}
	}
	at := make(map[string]int, len(s.properties))
	for i, property := range s.properties {
		at[property.name] = i
	}
	for _, property := range other.properties {
		if i, shared := at[property.name]; shared {
			s.properties[i].schema = d.both(s.properties[i].schema, property.schema)
		} else {
			s.properties = append(s.properties, property)
		}
	}
	for _, g := range other.groups {
		// A parent that lists its subtypes adds nothing to a subtype, and would lead back to it without end.
		if !slices.Contains(alternatives, g.keyword) || !slices.ContainsFunc(g.children, d.beingRead) {
			d.mergeGroup(s, g, other)
		}
	}
}

func (d *Document) beingRead(branch child) bool {
	target := d.schemas[d.identity(branch.source.Get(`\$ref`).Str)]
	return target != nil && target.reading
}

func (d *Document) mergeGroup(s *schema, g group, from *shape) {
	own := s.group(g.keyword)
	switch {
	case g.keyword == "then" || g.keyword == "else": // They go with their if.
	case own == nil && g.keyword != "if":
		s.groups = append(s.groups, group{g.keyword, slices.Clone(g.children)})
	case g.keyword == "items" || g.keyword == "additionalProperties":
		own[0].schema = d.both(own[0].schema, g.children[0].schema)
	default:
		apart := []child{{schema: &schema{ready: true, shape: shape{overlaps: from.overlaps, groups: []group{g}}}}}
		for _, branch := range from.groups {
			if g.keyword == "if" && (branch.keyword == "then" || branch.keyword == "else") {
				apart[0].groups = append(apart[0].groups, branch)
			}
		}
		if g.keyword == "allOf" {
			apart = g.children
		}
		apart = slices.Concat(s.group("allOf"), apart)
		s.dropGroup("allOf")
		s.groups = append(s.groups, group{"allOf", apart})
	}
}

// both is the schema of values that two schemas accept. Remembering it keeps recursive merges finite.
func (d *Document) both(a, b *schema) *schema {
	if a == b {
		return a
	}
	pair := [2]*schema{a, b}
	if d.pairs[pair] == nil {
		d.pairs[pair] = &schema{name: a.name, parts: pair[:]}
	}
	return d.pairs[pair]
}

// commonTypes intersects two lists. If nothing is common, own wins: a subtype has overridden the property.
func commonTypes(own, other []string) []string {
	if len(own) == 0 {
		return slices.Clone(other)
	}
	var common []string
	for _, name := range own {
		switch {
		case slices.Contains(other, name), name == "integer" && slices.Contains(other, "number"):
			common = append(common, name)
		case name == "number" && slices.Contains(other, "integer"):
			common = append(common, "integer")
		}
	}
	if len(common) == 0 {
		return own
	}
	return union(nil, common)
}

func commonChoices(own, other []choice) []choice {
	if len(own) == 0 {
		return slices.Clone(other)
	}
	labels := map[string]string{}
	for _, c := range other {
		labels[c.value] = c.label
	}
	var common []choice
	for _, c := range own {
		if label, shared := labels[c.value]; shared {
			common = append(common, choice{c.value, cmp.Or(c.label, label)})
		}
	}
	if len(common) == 0 {
		return own
	}
	return common
}

func union(list, more []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(list, more), func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

var null = &schema{ready: true, shape: shape{types: []string{"null"}}}

// allowNull rewrites a shape so that null passes. It changes no slice that a copy may share.
func (s *shape) allowNull() {
	if len(s.types) > 0 {
		s.types = union(s.types, null.types)
	}
	if len(s.enum) > 0 && !slices.ContainsFunc(s.enum, func(c choice) bool { return c.value == "null" }) {
		s.enum = append(slices.Clip(s.enum), choice{value: "null"})
	}
	s.groups = slices.Clone(s.groups)
	for i, g := range s.groups {
		if slices.Contains(alternatives, g.keyword) && !slices.Contains(g.children, child{schema: null}) {
			s.groups[i].children = append(slices.Clip(g.children), child{schema: null})
		}
	}
}
