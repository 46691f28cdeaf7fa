package httptool

import (
	"cmp"
	"encoding/base64"
	"mime"
	"net/http"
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
	rest, isURL := strings.CutPrefix(encoded, "data:")
	if isURL {
		var header string
		header, encoded, _ = strings.Cut(rest, ",")
		parameters := strings.Split(header, ";")
		f.mediaType = mime.FormatMediaType(parameters[0], nil)
		if !strings.Contains(f.mediaType, "/") {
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
		return f, model.Invalid(argument, "httptool.file_encoding",
			"should be a file's content in Base64, or data:TYPE;name=NAME;base64,CONTENT")
	}
	if strings.ContainsAny(f.name, `/\`) {
		return f, model.Invalid(argument, "httptool.file_name", "should name a file without a folder")
	}
	f.mediaType = cmp.Or(f.mediaType, http.DetectContentType(f.content))
	return f, nil
}
