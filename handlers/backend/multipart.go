package backend

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

// file is what an argument of the style file holds.
type file struct {
	name, mediaType string
	content         []byte
}

// readFile decodes Base64, or a data URL such as data:image/png;name=cat.png;base64,iVBO…
func readFile(argument string, value gjson.Result) (f file, err error) {
	encoded := value.Str
	if rest, isURL := strings.CutPrefix(encoded, "data:"); isURL {
		var header string
		header, encoded, _ = strings.Cut(rest, ",")
		parameters := strings.Split(header, ";")
		if f.mediaType = mime.FormatMediaType(parameters[0], nil); !strings.Contains(f.mediaType, "/") {
			f.mediaType = ""
		}
		for _, parameter := range parameters[1:] {
			if name, ok := strings.CutPrefix(parameter, "name="); ok {
				decoded, _ := url.PathUnescape(name)
				f.name = cmp.Or(decoded, name)
			}
		}
		if !strings.HasSuffix(header, ";base64") {
			err = base64.CorruptInputError(0)
		}
	}
	if err == nil {
		f.content, err = base64.StdEncoding.DecodeString(encoded)
	}
	if err != nil || value.Type != gjson.String {
		return f, model.Invalid(argument, "should be a file's content in Base64, or data:TYPE;name=NAME;base64,CONTENT")
	}
	if strings.ContainsAny(f.name, `/\`) {
		return f, model.Invalid(argument, "should name a file without a folder")
	}
	f.mediaType = cmp.Or(f.mediaType, http.DetectContentType(f.content))
	return f, nil
}

func multipartBody(fields []field) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	// Writes to a buffer cannot fail.
	write := func(disposition, mediaType string, content []byte) {
		part, _ := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}, "Content-Type": {mediaType}})
		_, _ = part.Write(content)
	}
	for _, f := range fields {
		switch style := f.placement.Style; {
		case f.value.Type == gjson.Null:
		case style == model.StyleFile:
			for _, item := range f.value.Array() {
				upload, err := readFile(f.name, item)
				if err != nil {
					return nil, "", err
				}
				write(multipart.FileContentDisposition(f.wireName, cmp.Or(upload.name, f.wireName)), upload.mediaType, upload.content)
			}
		case style == model.StyleJSON || (style == "" && f.value.IsObject()):
			disposition, _, _ := strings.Cut(multipart.FileContentDisposition(f.wireName, ""), `; filename=""`)
			write(disposition, "application/json", []byte(compact(f.value)))
		default:
			eachPair(f.wireName, f.value, f.placement, func(text string) string { return text }, func(name, value string) {
				_ = form.WriteField(name, value)
			})
		}
	}
	err = form.Close()
	return buffer.Bytes(), form.FormDataContentType(), err
}
