package httptool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

var (
	delimiters = map[model.Style]string{model.StyleSpaces: " ", model.StylePipes: "|", model.StyleTabs: "\t"}
	// stylesOf lists the styles of each place, beside json and the delimited ones, which fit anywhere.
	stylesOf = map[model.Place][]model.Style{
		model.InPath:   {model.StyleSimple, model.StyleLabel, model.StyleMatrix},
		model.InQuery:  {model.StyleForm, model.StyleDeep},
		model.InHeader: {model.StyleSimple},
		model.InCookie: {model.StyleForm},
		model.InBody:   {model.StyleForm, model.StyleDeep, model.StyleFile},
		model.AsBody:   {model.StyleFile},
	}
)

func checkStyle(field string, p model.Placement, convert model.ConvertType) error {
	isForm := convert == model.ConvertForm || convert == model.ConvertMultipart
	switch {
	case p.Style == "" && p.Explode:
		return model.Invalid(field, "httptool.explode_needs_style", "is required with explode")
	case p.Style == "":
		return nil
	case p.Style != model.StyleJSON && delimiters[p.Style] == "" && !slices.Contains(stylesOf[p.In], p.Style):
		return model.Invalid(field, "httptool.route_style_place", "%s does not apply in the %s", p.Style, p.In)
	case p.In == model.InBody && p.Style == model.StyleFile && convert != model.ConvertMultipart:
		return model.Invalid(field, "httptool.route_style_file",
			"file needs the convertType JSON_TO_MULTIPART, or an argument that is the wholeBody")
	case p.In == model.InBody && !isForm:
		return model.Invalid(field, "httptool.route_style_json",
			"applies to the members of a form, and this body is JSON")
	case p.In == model.AsBody && isForm:
		return model.Invalid(field, "httptool.style_on_whole_form", "does not apply to a whole form")
	}
	return nil
}

// serialize writes a value as one text. clean escapes the caller's own text, so that none of it can pass
// for a delimiter.
func serialize(value gjson.Result, p model.Placement, clean func(string) string) string {
	switch {
	case p.Style == "" || value.Type == gjson.Null:
		return joined(value, clean)
	case p.Style == model.StyleJSON:
		return clean(compact(value))
	}
	between, within := ",", ","
	delimiter := delimiters[p.Style]
	switch {
	case delimiter != "":
		// A header's clean would trim a space away.
		between = cmp.Or(clean(delimiter), delimiter)
		within = between
	case !p.Explode || p.Style == model.StyleForm:
	case p.Style == model.StyleLabel:
		between, within = ".", "="
	case p.Style == model.StyleMatrix && value.IsObject():
		between, within = ";", "="
	case p.Style == model.StyleMatrix:
		between = ";" + clean(p.Name) + "="
	default:
		within = "="
	}
	var items []string
	if value.IsObject() {
		for _, member := range members(value) {
			if member.value.Type != gjson.Null {
				items = append(items, clean(member.name)+within+clean(text(member.value)))
			}
		}
	} else {
		for _, item := range texts(value) {
			items = append(items, clean(item))
		}
	}
	return strings.Join(items, between)
}

func compact(value gjson.Result) string {
	raw := jsontext.Value(value.Raw)
	_ = raw.Compact() // The guard has refused bad JSON.
	return string(raw)
}

// pathPrefix is what the label and matrix styles put before a value.
func pathPrefix(a argument, p model.Placement) string {
	switch {
	case p.Style == model.StyleLabel:
		return "."
	case p.Style != model.StyleMatrix:
		return ""
	case p.Explode && a.value.IsObject():
		return ";"
	default:
		return ";" + escape(p.Name) + "="
	}
}

// eachPair gives the names and values that a value becomes in a query or a form. clean is applied to the values.
func eachPair(
	name string, value gjson.Result, p model.Placement, clean func(string) string, yield func(name, value string),
) {
	switch {
	case value.Type == gjson.Null:
	case p.Style == model.StyleDeep && value.Type == gjson.JSON:
		index := 0
		value.ForEach(func(key, member gjson.Result) bool {
			if value.IsArray() {
				key.Str = strconv.Itoa(index)
				index++
			}
			eachPair(name+"["+key.Str+"]", member, p, clean, yield)
			return true
		})
	case p.Style != model.StyleJSON && p.Explode && value.IsObject():
		eachMember("", value, clean, yield)
	case p.Style == "" || (p.Style != model.StyleJSON && p.Explode):
		for _, item := range texts(value) {
			yield(name, clean(item))
		}
	default:
		serialized := serialize(value, p, clean)
		if serialized != "" || value.Type == gjson.String {
			yield(name, serialized)
		}
	}
}

// eachMember explodes an object. OpenAPI does not say how to write a nested one; Spring and ASP.NET,
// whose documents have them, read a.b=c.
func eachMember(prefix string, object gjson.Result, clean func(string) string, yield func(name, value string)) {
	for _, member := range members(object) {
		if member.value.IsObject() {
			eachMember(prefix+member.name+".", member.value, clean, yield)
		} else {
			eachPair(prefix+member.name, member.value, model.Placement{}, clean, yield)
		}
	}
}
