package httptool

import (
	"bytes"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

// textSubtypes are the ends of media types that are text without being text/*.
var textSubtypes = []string{
	"json", "/xml", "+xml", "yaml", "jsonl", "json-seq", "jsonlines", "javascript", "ecmascript",
	"x-www-form-urlencoded", "graphql", "toml", "/sql", "/csv",
}

// reply is a successful call's result. Its body stays in the pooled response until Release.
type reply struct {
	resp *fasthttp.Response
	body []byte
	// note tells of further pages.
	note []byte
	// mediaType is empty for text.
	mediaType string
	tool      string
}

// read turns the reply into the call's result, or into an error when its status is not 2xx.
func (e *exchange) read() (op.Result, error) {
	body, mediaType, err := decode(e.resp)
	status := e.resp.StatusCode()
	if status < 200 || status > 299 {
		if isText(mediaType) {
			body = e.escaped(body)
		} else if mediaType != "" {
			body = nil
		}
		retryAfter := string(e.resp.Header.Peek("Retry-After"))
		return nil, model.NewError(model.BackendError, "", backend.Refusal(status, retryAfter, body, e.scrub))
	}
	if err != nil {
		return nil, err
	}
	body = e.withoutCredentials(body)
	return &reply{resp: e.resp, body: body, note: e.pagingNote(), mediaType: mediaType, tool: e.info.Name}, nil
}

// decode gives text as UTF-8, and anything else, even text that cannot be decoded, as bytes with its media type.
func decode(resp *fasthttp.Response) (body []byte, mediaType string, err error) {
	body = resp.Body()
	if len(body) == 0 {
		return nil, "", nil
	}
	coding := resp.Header.ContentEncoding()
	if !bytes.EqualFold(coding, []byte("identity")) {
		body, err = resp.BodyUncompressedWithLimit(backend.MaxReply)
		if errors.Is(err, fasthttp.ErrBodyTooLarge) {
			return nil, "", tooLarge()
		}
		if err != nil {
			return nil, "", model.Errorf(model.BackendError, "httptool.reply_not_decompressed",
				"the backend's reply could not be decompressed as %q", model.Head(string(coding), 20))
		}
	}
	contentType := string(resp.Header.ContentType())
	if contentType == "" {
		contentType, _, _ = strings.Cut(http.DetectContentType(body), ";") // Its charset is only a guess.
	}
	mediaType, _, _ = strings.Cut(contentType, ";")
	mediaType = strings.ToLower(strings.TrimSpace(mediaType))
	if !isText(mediaType) {
		return body, mediaType, nil
	}
	text, ok, err := toUTF8(body, mediaType, contentType)
	if !ok {
		return body, mediaType, err
	}
	return text, "", nil
}

func isText(mediaType string) bool {
	return strings.HasPrefix(mediaType, "text/") ||
		slices.ContainsFunc(textSubtypes, func(end string) bool { return strings.HasSuffix(mediaType, end) })
}

func (r *reply) AppendJSON(dst []byte) ([]byte, error) {
	if r.mediaType == "" {
		return op.AppendNotedText(dst, r.body, r.note), nil
	}
	end := `"}`
	dst = append(dst, `{"content":[`...)
	if isText(r.mediaType) {
		dst = append(dst, `{"type":"text","text":"`+undecodedNote+`"},`...)
	}
	dst = append(dst, `{"type":"`...)
	kind, _, _ := strings.Cut(r.mediaType, "/")
	if kind == "image" || kind == "audio" {
		dst = append(append(dst, kind...), `","mimeType":`...)
		dst, _ = jsontext.AppendQuote(dst, r.mediaType) // Bad UTF-8 is replaced.
		dst = append(dst, `,"data":"`...)
	} else {
		// The backend's own URL is not the caller's business, and may hold a secret.
		dst = append(append(dst, `resource","resource":{"uri":"catflap://reply/`...), url.PathEscape(r.tool)...)
		dst, _ = jsontext.AppendQuote(append(dst, `","mimeType":`...), r.mediaType)
		dst = append(dst, `,"blob":"`...)
		end = `"}}`
	}
	dst = append(base64.StdEncoding.AppendEncode(dst, r.body), end...)
	if r.note != nil {
		dst, _ = jsontext.AppendQuote(append(dst, `,{"type":"text","text":`...), r.note)
		dst = append(dst, '}')
	}
	return append(dst, `],"isError":false}`...), nil
}

// Text implements op.TextResult.
func (r *reply) Text() (body, note []byte, ok bool) { return r.body, r.note, r.mediaType == "" }

func (*reply) IsError() bool { return false }

func (r *reply) Release() {
	if r.resp != nil {
		fasthttp.ReleaseResponse(r.resp)
		r.resp, r.body = nil, nil
	}
}
