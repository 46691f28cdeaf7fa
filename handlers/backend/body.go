package backend

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"github.com/catflap/catflap/db/model"
)

// field is an argument on its way into the query or the body.
type field struct {
	argument
	wireName  string
	placement model.Placement
}

func checkMediaTypes(rule *model.RouteRule) error {
	if !httpguts.ValidHeaderFieldValue(rule.Accept) {
		return model.Invalid("accept", "backend.control_characters", "must not hold line breaks or other control characters")
	}
	if rule.ContentType == "" {
		return nil
	}
	if !isMediaType(rule.ContentType) {
		return model.Invalid("contentType", "backend.route_media_type", "should be a media type, such as text/plain")
	}
	if rule.ConvertType == model.ConvertMultipart {
		return model.Invalid("contentType", "backend.route_multipart_type", "cannot be set for a multipart form, whose type names its boundary")
	}
	return nil
}

func (d *draft) writeBody(arguments jsontext.Value) (err error) {
	hasWhole := d.whole.value.Exists()
	if hasWhole && len(d.fields) > 0 {
		return model.Invalid(d.fields[0].name, "backend.unknown_field", "is not a known field")
	}
	var body []byte
	contentType := "application/json"
	switch {
	case d.rule.ConvertType == model.ConvertForm || d.rule.ConvertType == model.ConvertMultipart:
		body, contentType, err = d.formBody()
	case hasWhole:
		body, contentType, err = d.wholeBody()
	case d.rule.ConvertType != model.ConvertURL && len(d.rule.Arguments) == 0:
		body = arguments
	case len(d.fields) > 0 || d.sendsObject:
		body = appendObject(nil, d.fields)
	default:
		return nil
	}
	if expectsBody(d.rule.Method) || d.rule.ContentType != "" || (len(body) > 0 && string(body) != "{}") {
		d.req.Header.SetContentType(cmp.Or(d.rule.ContentType, contentType))
		d.req.SetBodyRaw(body)
	}
	return err
}

func (d *draft) wholeBody() (body []byte, contentType string, err error) {
	value := d.whole.value
	switch {
	case d.whole.placement.Style == model.StyleFile:
		file, err := readFile(d.whole.name, value)
		return file.content, file.mediaType, err
	case value.Type == gjson.String && d.rule.ContentType != "" && !model.IsJSON(d.rule.ContentType):
		return []byte(value.Str), "", nil
	default:
		return []byte(value.Raw), "application/json", nil
	}
}

func (d *draft) formBody() (body []byte, contentType string, err error) {
	if whole := d.whole.value; whole.Exists() {
		if !whole.IsObject() {
			return nil, "", model.Invalid("arguments", "backend.should_give_body_object", "should give the body as an object, because it is sent as a form")
		}
		for _, member := range members(whole) {
			d.fields = append(d.fields, field{argument: member, wireName: member.name})
		}
	}
	if d.rule.ConvertType == model.ConvertMultipart {
		return multipartBody(d.fields)
	}
	for _, f := range d.fields {
		if body, err = d.appendPairs(body, f); err != nil {
			return nil, "", err
		}
	}
	return body, "application/x-www-form-urlencoded", nil
}

func appendObject(dst []byte, fields []field) []byte {
	dst = append(dst, '{')
	for i, f := range fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst, _ = jsontext.AppendQuote(dst, f.wireName) // The guard has refused bad UTF-8.
		dst = append(append(dst, ':'), f.value.Raw...)
	}
	return append(dst, '}')
}
