package httptool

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
		return model.Invalid("accept", "httptool.control_characters",
			"must not hold line breaks or other control characters")
	}
	if rule.ContentType == "" {
		return nil
	}
	if !isMediaType(rule.ContentType) {
		return model.Invalid("contentType", "httptool.route_media_type", "should be a media type, such as text/plain")
	}
	if rule.ConvertType == model.ConvertMultipart {
		return model.Invalid("contentType", "httptool.route_multipart_type",
			"cannot be set for a multipart form, whose type names its boundary")
	}
	return nil
}

func (b *builder) writeBody(arguments jsontext.Value) (err error) {
	hasWhole := b.whole.value.Exists()
	if hasWhole && len(b.fields) > 0 {
		return model.Invalid(b.fields[0].name, "httptool.unknown_field", "is not a known field")
	}
	var body []byte
	contentType := "application/json"
	switch {
	case b.rule.ConvertType == model.ConvertForm || b.rule.ConvertType == model.ConvertMultipart:
		body, contentType, err = b.formBody()
	case hasWhole:
		body, contentType, err = b.wholeBody()
	case b.rule.ConvertType != model.ConvertURL && len(b.rule.Arguments) == 0:
		body = arguments
	case len(b.fields) > 0 || b.sendsObject:
		body = appendObject(nil, b.fields)
	default:
		return nil
	}
	if expectsBody(b.rule.Method) || b.rule.ContentType != "" || (len(body) > 0 && string(body) != "{}") {
		b.req.Header.SetContentType(cmp.Or(b.rule.ContentType, contentType))
		b.req.SetBodyRaw(body)
	}
	return err
}

func (b *builder) wholeBody() (body []byte, contentType string, err error) {
	value := b.whole.value
	switch {
	case b.whole.placement.Style == model.StyleFile:
		file, err := readFile(b.whole.name, value)
		return file.content, file.mediaType, err
	case value.Type == gjson.String && b.rule.ContentType != "" && !model.IsJSON(b.rule.ContentType):
		return []byte(value.Str), "", nil
	default:
		return []byte(value.Raw), "application/json", nil
	}
}

func (b *builder) formBody() (body []byte, contentType string, err error) {
	whole := b.whole.value
	if whole.Exists() {
		if !whole.IsObject() {
			return nil, "", model.Invalid("arguments", "httptool.form_needs_object",
				"should give the body as an object, because it is sent as a form")
		}
		for _, member := range members(whole) {
			b.fields = append(b.fields, field{argument: member, wireName: member.name})
		}
	}
	if b.rule.ConvertType == model.ConvertMultipart {
		return multipartBody(b.fields)
	}
	for _, f := range b.fields {
		body, err = b.appendPairs(body, f)
		if err != nil {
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
