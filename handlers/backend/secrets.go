package backend

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

func (t *httpTool) scrub(text string) string { return secret.NewScrubber(t.secrets()).Replace(text) }

func (t *httpTool) secrets() []string {
	parts := t.credentials()
	for _, h := range t.headers {
		parts = append(parts, h.value)
	}
	if t.grant != nil {
		parts = append(parts, t.grant.secrets()...)
	}
	return append(secret.AtLeast(secret.MinScrubbed, parts), t.rule.URLSecrets...)
}

// credentials are the secrets that let a request in, as against others such as a version or a tenant's id.
func (t *httpTool) credentials() (parts []string) {
	for _, h := range t.headers {
		parts = append(parts, secret.InHeader(h.name, h.value)...)
	}
	if user := t.address.user; user != nil {
		password, _ := user.Password()
		parts = append(parts, cmp.Or(password, user.Username()))
	}
	return append(parts, secret.InQuery(t.rule.URL)...)
}

// withoutCredentials masks what a successful reply echoes, as a link to its next page may.
func (t *httpTool) withoutCredentials(body []byte) []byte {
	scrubber := t.echoes
	if t.grant != nil {
		scrubber = slices.Concat(scrubber, secret.AtLeast(secret.MinEchoed, t.grant.secrets()))
	}
	return scrubber.ReplaceBytes(body)
}

// describe is the request as a person may see it.
func (t *httpTool) describe(to origin, req *fasthttp.Request) op.SentRequest {
	// The URL's own secrets go first. Otherwise a header could be set to a guess at one, and the mask would grow when it was right.
	address := secret.NewScrubber(t.rule.URLSecrets).Replace(to.String() + string(req.Header.RequestURI()))
	sent := op.SentRequest{
		Method: t.rule.Method, URL: t.scrub(address),
		Header: http.Header{}, Body: t.scrub(strings.ToValidUTF8(string(req.Body()), "\uFFFD")),
	}
	for key, value := range req.Header.All() {
		name := http.CanonicalHeaderKey(string(key))
		if secret.IsName(name) || slices.ContainsFunc(t.headers, func(h header) bool { return h.name == name }) {
			sent.Header.Add(name, model.Masked)
		} else {
			sent.Header.Add(name, string(value))
		}
	}
	return sent
}
