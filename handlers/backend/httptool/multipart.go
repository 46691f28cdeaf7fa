package httptool

import (
	"bytes"
	"cmp"
	"mime"
	"mime/multipart"
	"net/textproto"
	"path"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"github.com/catflap/catflap/db/model"
)

func checkPartType(field string, p model.Placement, convert model.ConvertType) error {
	if p.ContentType == "" {
		return nil
	}
	if p.In != model.InBody || convert != model.ConvertMultipart || (p.Style != "" && p.Style != model.StyleFile) {
		return model.Invalid(field, "httptool.part_type_misplaced",
			"has a contentType, which applies only to a part of a multipart form, with the style file or none")
	}
	for allowed := range strings.SplitSeq(p.ContentType, ",") {
		if !isMediaType(allowed) {
			return model.Invalid(field, "httptool.part_type_invalid",
				"should have media types as its contentType, such as image/png, image/jpeg")
		}
	}
	return nil
}

func isMediaType(text string) bool {
	mediaType, _, err := mime.ParseMediaType(text)
	return err == nil && strings.Contains(mediaType, "/") && httpguts.ValidHeaderFieldValue(text)
}

// partType is a part's own media type if the list allows it, and else the first in the list that
// is no wildcard. It is empty if there is neither.
func partType(list, own string) (chosen string) {
	if list == "" {
		return own
	}
	essence, _, _ := strings.Cut(own, ";")
	for allowed := range strings.SplitSeq(list, ",") {
		pattern, _, _ := mime.ParseMediaType(allowed) // The route has been checked.
		matches, _ := path.Match(pattern, essence)
		wildcard := strings.Contains(pattern, "*")
		switch {
		case matches && wildcard:
			return own
		case matches:
			return strings.TrimSpace(allowed)
		case chosen == "" && !wildcard:
			chosen = strings.TrimSpace(allowed)
		}
	}
	return chosen
}

// multipartForm writes to a buffer, which cannot fail.
type multipartForm struct{ *multipart.Writer }

func multipartBody(fields []field) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	form := multipartForm{multipart.NewWriter(&buffer)}
	for _, f := range fields {
		if err := form.add(f); err != nil {
			return nil, "", err
		}
	}
	err = form.Close()
	return buffer.Bytes(), form.FormDataContentType(), err
}

// add gives each item of an array a part of its own, unless a style says otherwise.
func (m multipartForm) add(f field) error {
	if f.value.Type == gjson.Null {
		return nil
	}
	switch f.placement.Style {
	case model.StyleFile:
		return m.addFiles(f)
	case model.StyleJSON:
		m.addValue(f.wireName, "application/json", f.value)
	case "":
		for _, item := range f.value.Array() {
			if item.Type == gjson.JSON {
				mediaType := partType(f.placement.ContentType, "application/json")
				m.addValue(f.wireName, cmp.Or(mediaType, "application/json"), item)
			} else if item.Type != gjson.Null {
				m.addValue(f.wireName, partType(f.placement.ContentType, ""), item)
			}
		}
	default:
		unescaped := func(text string) string { return text }
		eachPair(f.wireName, f.value, f.placement, unescaped, func(name, value string) {
			_ = m.WriteField(name, value)
		})
	}
	return nil
}

func (m multipartForm) addFiles(f field) error {
	for _, item := range f.value.Array() {
		upload, err := readFile(f.name, item)
		if err != nil {
			return err
		}
		mediaType := partType(f.placement.ContentType, upload.mediaType)
		if mediaType == "" {
			return model.Invalid(f.name, "httptool.file_type",
				"should be a file of type %s, not %s; give it as data:TYPE;base64,CONTENT",
				f.placement.ContentType, upload.mediaType)
		}
		disposition := multipart.FileContentDisposition(f.wireName, cmp.Or(upload.name, f.wireName))
		m.write(disposition, mediaType, upload.content)
	}
	return nil
}

func (m multipartForm) addValue(name, mediaType string, value gjson.Result) {
	content := text(value)
	if model.IsJSON(mediaType) {
		content = compact(value)
	}
	disposition := strings.TrimSuffix(multipart.FileContentDisposition(name, ""), `; filename=""`)
	m.write(disposition, mediaType, []byte(content))
}

func (m multipartForm) write(disposition, mediaType string, content []byte) {
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if mediaType != "" {
		header.Set("Content-Type", mediaType)
	}
	part, _ := m.CreatePart(header)
	_, _ = part.Write(content)
}
