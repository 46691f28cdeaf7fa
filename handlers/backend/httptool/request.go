package httptool

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpguts"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

// builder places a call's arguments in a request.
type builder struct {
	*httpTool
	req       *fasthttp.Request
	arguments []argument
	query     []byte
	// fields are the members of a JSON or form body, and whole is a body given as one value.
	fields []field
	whole  field
}

// build writes the whole request except for its Host and its credentials.
func (t *httpTool) build(req *fasthttp.Request, call *op.Call) error {
	req.Header.DisableNormalizing()
	req.Header.SetMethod(t.rule.Method)
	req.Header.SetUserAgent(t.client.UserAgent())
	req.Header.Set("Accept", cmp.Or(t.rule.Accept, "*/*"))
	req.Header.Set("Accept-Encoding", "gzip")

	arguments := withDefaults(call.Arguments, t.rule.Defaults)
	b := builder{httpTool: t, req: req}
	if t.splitsArguments {
		b.arguments = members(gjson.ParseBytes(arguments))
	}
	path, err := b.path()
	if err != nil {
		return err
	}
	b.fillQuery()
	for _, name := range t.forwarded {
		for i, value := range call.Header.Values(name) {
			if i == 0 {
				backend.DelHeader(&req.Header, name)
			}
			req.Header.Add(name, value)
		}
	}
	for _, a := range b.arguments {
		if err := b.place(a); err != nil {
			return err
		}
	}
	if len(b.query) > 0 {
		path = append(append(path, '?'), b.query...)
	}
	req.Header.SetRequestURIBytes(path)
	return b.writeBody(arguments)
}

// lookup finds what a {{name}} stands for: the argument placed in the path under it, or else the one so named.
func (b *builder) lookup(name string) argument {
	name = cmp.Or(b.pathNames[name], name)
	for _, a := range b.arguments {
		if a.name == name {
			return a
		}
	}
	return argument{name: name}
}

func (b *builder) path() ([]byte, error) {
	path := make([]byte, 0, 128)
	for _, segment := range b.address.path {
		path = append(path, '/')
		start := len(path)
		lastArgument := ""
		for _, p := range segment {
			path = append(path, p.literal...)
			if p.argument == "" {
				continue
			}
			a := b.lookup(p.argument)
			placement := b.rule.Arguments[a.name]
			escaped := serialize(a.value, placement, escape)
			if escaped == "" {
				return nil, model.Invalid(a.name, "httptool.path_argument_empty",
					"is required and must not be empty: it is part of the URL's path")
			}
			path = append(path, pathPrefix(a, placement)...)
			path = append(path, escaped...)
			lastArgument = a.name
		}
		if lastArgument != "" && climbs(string(path[start:])) {
			return nil, model.Invalid(lastArgument, "httptool.path_argument_dots",
				"must not be . or hold .. as a step of a path")
		}
	}
	return path, nil
}

// climbs reports whether a segment could act as . or .. in a path. Some backends decode %2F or %5C, or drop
// ;parameters, before they resolve dots.
func climbs(segment string) bool {
	decoded, err := url.PathUnescape(segment)
	if err == nil {
		segment = decoded
	}
	for step := range strings.FieldsFuncSeq(segment, func(r rune) bool { return r == '/' || r == '\\' }) {
		step, _, _ = strings.Cut(step, ";")
		if step == ".." {
			return true
		}
	}
	return segment == "."
}

// fillQuery writes the URL's own query. A pair whose argument was left out is left out too.
func (b *builder) fillQuery() {
pairs:
	for _, pair := range b.address.query {
		t := pair.template
		if len(t) == 2 && t[0].literal == pair.name+"=" {
			for _, item := range texts(b.lookup(t[1].argument).value) {
				b.query = append(append(separated(b.query, '&'), t[0].literal...), escape(item)...)
			}
			continue
		}
		filled := separated(b.query, '&')
		for _, p := range pair.template {
			filled = append(filled, p.literal...)
			if p.argument == "" {
				continue
			}
			value := b.lookup(p.argument).value
			if value.Type == gjson.Null {
				continue pairs
			}
			filled = append(filled, joined(value, escape)...)
		}
		b.query = filled
	}
}

func (b *builder) place(a argument) error {
	placement, placed := b.rule.Arguments[a.name]
	name := cmp.Or(placement.Name, a.name)
	if !placed {
		placement.In = model.InBody
		if b.rule.ConvertType == model.ConvertURL {
			placement.In = model.InQuery
		}
		if b.taken[model.Placement{In: placement.In, Name: name}] {
			return model.Invalid(a.name, "httptool.unknown_field", "is not a known field")
		}
	}
	switch placement.In {
	case model.InQuery:
		return b.placeInQuery(name, a, placement)
	case model.InHeader:
		value := serialize(a.value, placement, strings.TrimSpace)
		if !httpguts.ValidHeaderFieldValue(value) {
			return model.Invalid(a.name, "httptool.header_argument_control",
				"must not hold line breaks or other control characters: it is sent as a header")
		}
		if a.value.Type != gjson.Null {
			setHeader(b.req, name, value)
		}
	case model.InCookie:
		if a.value.Type != gjson.Null {
			b.req.Header.SetCookie(name, serialize(a.value, placement, escape))
		}
	case model.InBody:
		b.fields = append(b.fields, field{a, name, placement})
	case model.AsBody:
		b.whole = field{a, name, placement}
	case model.InPath:
	}
	return nil
}

// placeInQuery never repeats a name that the URL has, which would override what the route fixed.
func (b *builder) placeInQuery(name string, a argument, placement model.Placement) (err error) {
	fixed := false
	for _, pair := range b.address.query {
		if pair.name == name && pair.uses(a.name) {
			return nil
		}
		fixed = fixed || pair.name == name
	}
	if fixed {
		return model.Invalid(a.name, "httptool.fixed_by_url", "is set by the tool's URL, and cannot be given")
	}
	if placement.Explode && placement.Style != model.StyleDeep && a.value.IsObject() {
		// Its members become parameters, which must not stand in for the URL's or another argument's.
		for _, member := range members(a.value) {
			placed := b.taken[model.Placement{In: model.InQuery, Name: member.name}]
			given := member.name != name && placed && b.lookup(member.name).value.Exists()
			inURL := slices.ContainsFunc(b.address.query, func(pair queryTemplate) bool {
				return pair.name == member.name
			})
			if given || inURL {
				return model.Invalid(a.name+"."+member.name, "httptool.fixed_in_query",
					"is already set in the query, and cannot be given here")
			}
		}
	}
	b.query, err = b.appendPairs(b.query, field{a, name, placement})
	return err
}

// appendPairs appends an argument to a query or a form. It refuses a required argument that yields no
// pair, such as {"a":{"b":null}}, which a schema cannot easily rule out.
func (b *builder) appendPairs(dst []byte, f field) ([]byte, error) {
	before := len(dst)
	eachPair(f.wireName, f.value, f.placement, escape, func(name, value string) {
		dst = append(append(append(separated(dst, '&'), escape(name)...), '='), value...)
	})
	if len(dst) == before && f.value.Type == gjson.JSON && len(members(f.value)) > 0 &&
		slices.Contains(texts(gjson.GetBytes(b.info.Schema.JSON(), "required")), f.name) {
		return nil, model.Invalid(f.name, "httptool.argument_has_no_value",
			"is required, and must hold a value other than null, [] or {}")
	}
	return dst, nil
}
