package httptool

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// scrub hides every secret of the call in a text that is about to be shown.
func (e *exchange) scrub(text string) string {
	secrets := e.routeCredentials()
	for _, credential := range e.credentials {
		secrets = append(secrets, credential.Secrets...)
	}
	secrets = secret.AtLeast(secret.MinScrubbed, append(secrets, e.rule.URLSecrets...))
	return slices.Concat(e.echoes, e.connectedEchoes, secret.NewScrubber(secrets)).Replace(text)
}

// routeCredentials are the route's secrets that let a request in, unlike a version or a tenant's id.
func (t *httpTool) routeCredentials() []string {
	var secrets []string
	for _, header := range t.headers {
		if !secret.Plain(t.rule.Plain).Has(header.Name) {
			secrets = append(secrets, secret.InHeader(header.Name, header.Value)...)
		}
	}
	user := t.address.user
	if user != nil {
		password, _ := user.Password()
		secrets = append(secrets, cmp.Or(password, user.Username()))
	}
	return append(secrets, secret.InQuery(t.rule.URL)...)
}

// withoutCredentials masks the secrets that a successful reply echoes, as a link to its next page may.
func (e *exchange) withoutCredentials(body []byte) []byte {
	scrubber := e.echoes
	for _, credential := range e.credentials {
		for _, token := range credential.Secrets {
			scrubber = slices.Concat(scrubber, secret.ForToken(token))
		}
	}
	return e.connectedEchoes.ReplaceBytes(scrubber.ReplaceBytes(body))
}

// describe is the request as a person may see it.
func (e *exchange) describe(to backend.Origin) op.SentRequest {
	// The URL's own secrets are masked first. Otherwise someone could set a header to a guess at one,
	// and tell from the size of the mask whether the guess was right.
	address := secret.NewScrubber(e.rule.URLSecrets).Replace(to.String() + string(e.req.Header.RequestURI()))
	sent := op.SentRequest{
		Method: e.rule.Method, URL: e.scrub(address),
		Header: http.Header{}, Body: e.scrub(strings.ToValidUTF8(string(e.req.Body()), "\uFFFD")),
	}
	for key, value := range e.req.Header.All() {
		name := string(key)
		shown := string(value)
		if secret.IsName(name) || e.isCredential(name) {
			shown = model.Masked
		}
		sent.Header[name] = append(sent.Header[name], shown)
	}
	return sent
}

func (e *exchange) isCredential(headerName string) bool {
	if e.connected != nil && strings.EqualFold(e.connected.Place.Header, headerName) {
		return true
	}
	named := func(h backend.Header) bool { return strings.EqualFold(h.Name, headerName) }
	for _, credential := range e.credentials {
		if slices.ContainsFunc(credential.Headers, named) {
			return true
		}
	}
	return false
}
