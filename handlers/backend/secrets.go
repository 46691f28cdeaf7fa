package backend

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// minScrubbed spares header values such as "1" or "v2": hiding every such run of text would
// garble a message, and the gaps would spell the value anyway.
const minScrubbed = 4

func (t *httpTool) scrub(text string) string { return Scrubber(t.secrets()).Replace(text) }

func (t *httpTool) secrets() []string {
	var parts []string
	for _, h := range t.headers {
		parts = append(parts, h.value)
		if _, token, ok := strings.Cut(h.value, " "); ok && op.LooksSecret(h.name) {
			parts = append(parts, token)
		}
		if cookies, err := http.ParseCookie(h.value); err == nil && h.name == "Cookie" {
			for _, cookie := range cookies {
				parts = append(parts, cookie.Value)
			}
		}
	}
	if user := t.address.user; user != nil {
		password, _ := user.Password()
		parts = append(parts, cmp.Or(password, user.Username()))
	}
	if t.grant != nil {
		parts = append(parts, t.grant.secrets()...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < minScrubbed })
	return append(parts, t.rule.URLSecrets...)
}

// describe is the request as a person may see it.
func (t *httpTool) describe(to origin, req *fasthttp.Request) op.SentRequest {
	// The URL's own secrets go first. Otherwise a header could be set to a guess at one, and the mask would grow when it was right.
	address := Scrubber(t.rule.URLSecrets).Replace(to.String() + string(req.Header.RequestURI()))
	sent := op.SentRequest{
		Method: t.rule.Method, URL: t.scrub(address),
		Header: http.Header{}, Body: t.scrub(strings.ToValidUTF8(string(req.Body()), "\uFFFD")),
	}
	for key, value := range req.Header.All() {
		name := http.CanonicalHeaderKey(string(key))
		if op.LooksSecret(name) || slices.ContainsFunc(t.headers, func(h header) bool { return h.name == name }) {
			sent.Header.Add(name, model.Masked)
		} else {
			sent.Header.Add(name, string(value))
		}
	}
	return sent
}
