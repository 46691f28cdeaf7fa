package backend

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/handlers/op"
)

// Authorizer gives outbound requests their credentials.
type Authorizer interface {
	// Authorize returns the credential for one request. caller is nil for Catflap's own requests.
	Authorize(ctx context.Context, caller *op.Caller) (*Credential, error)
	// Refused is told which credential got a 401. Another request may have replaced it since.
	Refused(ctx context.Context, caller *op.Caller, credential *Credential)
}

// Credential is what lets a request in. It never changes.
type Credential struct {
	Headers []Header
	// Secrets are what was obtained or spent in getting it, to be hidden wherever a reply quotes them.
	Secrets []string
}

// Header is one line of a request's header, with its name in its Spelling.
type Header struct{ Name, Value string }

// SortedHeaders tidies the headers that a user configured.
func SortedHeaders(configured map[string]string) []Header {
	var headers []Header
	for _, name := range slices.Sorted(maps.Keys(configured)) {
		headers = append(headers, Header{Spelling(name), strings.TrimSpace(configured[name])})
	}
	return headers
}

type staticHeaders struct{ credential Credential }

// StaticHeaders authorizes every caller with the same headers.
func StaticHeaders(headers ...Header) Authorizer { return &staticHeaders{Credential{Headers: headers}} }

// Bearer authorizes with a fixed token, and adds nothing when that is empty.
func Bearer(token string) Authorizer {
	if token == "" {
		return StaticHeaders()
	}
	return StaticHeaders(bearerHeader(token))
}

func bearerHeader(token string) Header { return Header{"Authorization", "Bearer " + token} }

func (s *staticHeaders) Authorize(context.Context, *op.Caller) (*Credential, error) {
	return &s.credential, nil
}

func (*staticHeaders) Refused(context.Context, *op.Caller, *Credential) {}

// Do adds a credential to a request, and sends it with Client.HTTP or Client.Streaming. The headers that
// the request already has belong to its protocol, and are kept.
func Do(client *http.Client, request *http.Request, authorizer Authorizer, caller *op.Caller) (*http.Response, error) {
	credential, err := authorizer.Authorize(request.Context(), caller)
	if err != nil {
		return nil, &connectError{err}
	}
	for _, header := range credential.Headers {
		if header.Name == "Host" {
			request.Host = header.Value
		} else if !hasStandardHeader(request.Header, header.Name) {
			request.Header[header.Name] = []string{header.Value}
		}
	}
	response, err := client.Do(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		authorizer.Refused(request.Context(), caller, credential)
	}
	return response, err
}
