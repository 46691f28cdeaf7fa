package backend

import (
	"bytes"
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

// minEchoed keeps a short password, which may well be an ordinary word or number, from changing a result.
const minEchoed = 16

func (t *httpTool) scrub(text string) string { return Scrubber(t.secrets()).Replace(text) }

func (t *httpTool) secrets() []string {
	parts := t.credentials()
	for _, h := range t.headers {
		parts = append(parts, h.value)
	}
	if t.grant != nil {
		parts = append(parts, t.grant.secrets()...)
	}
	return append(atLeast(minScrubbed, parts), t.rule.URLSecrets...)
}

// credentials are the secrets that let a request in, as against others such as a version or a tenant's id.
func (t *httpTool) credentials() (parts []string) {
	for _, h := range t.headers {
		if cookies, err := http.ParseCookie(h.value); err == nil && h.name == "Cookie" {
			for _, cookie := range cookies {
				parts = append(parts, cookie.Value)
			}
		} else if op.LooksSecret(h.name) {
			_, token, _ := strings.Cut(h.value, " ")
			parts = append(parts, cmp.Or(token, h.value))
		}
	}
	if user := t.address.user; user != nil {
		password, _ := user.Password()
		parts = append(parts, cmp.Or(password, user.Username()))
	}
	_, query, _ := strings.Cut(t.rule.URL, "?")
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); op.ParameterLooksSecret(name) && !strings.Contains(value, "{{") {
			parts = append(parts, value)
		}
	}
	return parts
}

func atLeast(length int, parts []string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < length })
}

// withoutCredentials masks what a successful reply echoes, as a link to its next page may.
func (t *httpTool) withoutCredentials(body []byte) []byte {
	spellings := t.echoes
	if t.grant != nil {
		spellings = slices.Concat(spellings, atLeast(minEchoed, t.grant.secrets()))
	}
	if !slices.ContainsFunc(spellings, func(spelling string) bool { return bytes.Contains(body, []byte(spelling)) }) {
		return body
	}
	return []byte(spellings.Replace(string(body)))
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
