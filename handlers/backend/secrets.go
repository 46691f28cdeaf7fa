package backend

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// minScrubbed spares header values such as "1" or "v2": hiding every such run of text would
// garble a message, and the gaps would spell the value anyway.
const minScrubbed = 4

func (t *httpTool) scrub(text string) string { return Scrubber(t.secrets()).Replace(text) }

// Scrubber hides secrets in text, in the spellings in which a backend may echo them.
func Scrubber(plain []string) *strings.Replacer {
	var secrets []string
	for _, secret := range plain {
		quoted, _ := jsontext.AppendQuote(nil, secret)
		inJSON := string(quoted[1 : len(quoted)-1])
		decoded, _ := url.PathUnescape(secret)
		secrets = append(secrets, secret, decoded, escapeLiteral(secret), url.QueryEscape(secret),
			inJSON, strings.ReplaceAll(inJSON, "/", `\/`))
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if secret != "" {
			pairs = append(pairs, secret, model.Masked)
		}
	}
	return strings.NewReplacer(pairs...)
}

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
	if password, ok := t.address.user.Password(); ok {
		parts = append(parts, password)
	}
	if t.grant != nil {
		parts = append(parts, t.grant.secrets()...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < minScrubbed })
	return append(parts, t.rule.URLSecrets...)
}

// describe is the request as a person may see it.
func (t *httpTool) describe(to origin, req *fasthttp.Request) op.SentRequest {
	sent := op.SentRequest{
		Method: t.rule.Method, URL: t.scrub(to.String() + string(req.Header.RequestURI())),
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
