package backend

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpguts"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// draft is a request while its arguments are being placed.
type draft struct {
	*httpTool
	req       *fasthttp.Request
	arguments []argument
	query     []byte
	// fields are the members of a JSON or form body, and whole is a body given as one value.
	fields []field
	whole  field
}

// build writes the whole request but its Host. The route's own headers come last, so that they win.
func (t *httpTool) build(req *fasthttp.Request, call *op.Call) error {
	req.Header.SetMethod(t.rule.Method)
	req.Header.SetUserAgent(t.client.options.UserAgent)
	req.Header.Set("Accept", cmp.Or(t.rule.Accept, "*/*"))
	req.Header.Set("Accept-Encoding", "gzip")

	d := draft{httpTool: t, req: req}
	if t.takesApart {
		d.arguments = members(gjson.ParseBytes(call.Arguments))
	}
	path, err := d.path()
	if err != nil {
		return err
	}
	d.fillQuery()
	for _, name := range t.forwarded {
		for i, value := range call.Header[name] {
			if i == 0 {
				req.Header.Del(name)
			}
			req.Header.Add(name, value)
		}
	}
	for _, a := range d.arguments {
		if err := d.place(a); err != nil {
			return err
		}
	}
	if len(d.query) > 0 {
		path = append(append(path, '?'), d.query...)
	}
	req.Header.SetRequestURIBytes(path)
	if err := d.writeBody(call.Arguments); err != nil {
		return err
	}
	for _, h := range t.headers {
		if h.name != "Cookie" { // Cookies add up, name by name.
			req.Header.Del(h.name)
		}
		req.Header.Set(h.name, h.value)
	}
	return nil
}

// lookup finds what a {{name}} stands for: the argument placed in the path under it, or else the one so named.
func (d *draft) lookup(name string) argument {
	name = cmp.Or(d.pathNames[name], name)
	for _, a := range d.arguments {
		if a.name == name {
			return a
		}
	}
	return argument{name: name}
}

func (d *draft) path() ([]byte, error) {
	path := make([]byte, 0, 128)
	for _, segment := range d.address.path {
		path = append(path, '/')
		start, blamed := len(path), ""
		for _, p := range segment {
			if path = append(path, p.literal...); p.argument == "" {
				continue
			}
			a := d.lookup(p.argument)
			placement := d.rule.Arguments[a.name]
			escaped := spell(a.value, placement, escape)
			if escaped == "" {
				return nil, model.Invalid(a.name, "backend.required_must_not_empty", "is required and must not be empty: it is part of the URL's path")
			}
			path, blamed = append(append(path, pathPrefix(a, placement)...), escaped...), a.name
		}
		if blamed != "" && climbs(string(path[start:])) {
			return nil, model.Invalid(blamed, "backend.must_not_hold_step", "must not be . or hold .. as a step of a path")
		}
	}
	return path, nil
}

// climbs allows for backends that decode %2F or %5C, or drop ;parameters, before they resolve dots.
func climbs(segment string) bool {
	if decoded, err := url.PathUnescape(segment); err == nil {
		segment = decoded
	}
	for step := range strings.FieldsFuncSeq(segment, func(r rune) bool { return r == '/' || r == '\\' }) {
		if step, _, _ = strings.Cut(step, ";"); step == ".." {
			return true
		}
	}
	return segment == "."
}

// fillQuery writes the URL's own query. A pair whose argument was left out is left out too.
func (d *draft) fillQuery() {
pairs:
	for _, pair := range d.address.query {
		if t := pair.template; len(t) == 2 && t[0].literal == pair.name+"=" {
			for _, item := range texts(d.lookup(t[1].argument).value) {
				d.query = append(append(separated(d.query, '&'), t[0].literal...), escape(item)...)
			}
			continue
		}
		filled := separated(d.query, '&')
		for _, p := range pair.template {
			if filled = append(filled, p.literal...); p.argument == "" {
				continue
			}
			value := d.lookup(p.argument).value
			if value.Type == gjson.Null {
				continue pairs
			}
			filled = append(filled, joined(value, escape)...)
		}
		d.query = filled
	}
}

func (d *draft) place(a argument) error {
	placement, placed := d.rule.Arguments[a.name]
	name := cmp.Or(placement.Name, a.name)
	if !placed {
		if placement.In = model.InBody; d.rule.ConvertType == model.ConvertURL {
			placement.In = model.InQuery
		}
		if d.taken[model.Placement{In: placement.In, Name: name}] {
			return model.Invalid(a.name, "backend.unknown_field", "is not a known field")
		}
	}
	switch placement.In {
	case model.InQuery:
		return d.placeInQuery(name, a, placement)
	case model.InHeader:
		value := spell(a.value, placement, strings.TrimSpace)
		if !httpguts.ValidHeaderFieldValue(value) {
			return model.Invalid(a.name, "backend.must_not_hold_line", "must not hold line breaks or other control characters: it is sent as a header")
		}
		if a.value.Type != gjson.Null {
			d.req.Header.Set(name, value)
		}
	case model.InCookie:
		if a.value.Type != gjson.Null {
			d.req.Header.SetCookie(name, spell(a.value, placement, escape))
		}
	case model.InBody:
		d.fields = append(d.fields, field{a, name, placement})
	case model.AsBody:
		d.whole = field{a, name, placement}
	case model.InPath:
	}
	return nil
}

// placeInQuery never repeats a name that the URL has, which would override what the route fixed.
func (d *draft) placeInQuery(name string, a argument, placement model.Placement) (err error) {
	fixed := false
	for _, pair := range d.address.query {
		if pair.name == name && pair.uses(a.name) {
			return nil
		}
		fixed = fixed || pair.name == name
	}
	if fixed {
		return model.Invalid(a.name, "backend.set_tool_url_cannot", "is set by the tool's URL, and cannot be given")
	}
	if placement.Explode && placement.Style != model.StyleDeep && a.value.IsObject() {
		// Its members become parameters, which must not stand in for the URL's or another argument's.
		for _, member := range members(a.value) {
			if (member.name != name && d.taken[model.Placement{In: model.InQuery, Name: member.name}] && d.lookup(member.name).value.Exists()) ||
				slices.ContainsFunc(d.address.query, func(pair queryTemplate) bool { return pair.name == member.name }) {
				return model.Invalid(a.name+"."+member.name, "backend.already_set_query_cannot", "is already set in the query, and cannot be given here")
			}
		}
	}
	d.query, err = d.appendPairs(d.query, field{a, name, placement})
	return err
}

// appendPairs appends an argument to a query or a form. A schema can refuse {} and [], but hardly
// {"a":{"b":null}}, which would leave a required argument out just the same.
func (d *draft) appendPairs(dst []byte, f field) ([]byte, error) {
	before := len(dst)
	eachPair(f.wireName, f.value, f.placement, escape, func(name, value string) {
		dst = append(append(append(separated(dst, '&'), escape(name)...), '='), value...)
	})
	if len(dst) == before && f.value.Type == gjson.JSON && len(members(f.value)) > 0 &&
		slices.Contains(texts(gjson.GetBytes(d.info.Schema.JSON(), "required")), f.name) {
		return nil, model.Invalid(f.name, "backend.required_must_hold_value", "is required, and must hold a value other than null, [] or {}")
	}
	return dst, nil
}
