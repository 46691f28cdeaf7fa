package authorize

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
)

const (
	maxDocument     = 16 << 10
	documentTimeout = 5 * time.Second
)

// document is a client ID metadata document: the client's id is the URL at which it is published.
type document struct {
	Metadata
	ID          string   `json:"client_id"`
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
}

func isDocumentURL(id string) bool {
	parsed, err := url.Parse(id)
	if err != nil || len(id) > maxClientID || isUnsafeRedirect(id) {
		return false
	}
	segments := strings.Split(parsed.Path, "/")
	return parsed.Scheme == "https" && len(parsed.Path) > 1 &&
		!slices.Contains(segments, ".") && !slices.Contains(segments, "..")
}

// findClient reads a client from its id, or from the document that its id names.
func (s *Service) findClient(ctx context.Context, id string) (Metadata, error) {
	if client, ok := s.clients.Verify(id); ok {
		return Metadata{Name: client.Name, RedirectURIs: client.RedirectURIs}, nil
	}
	if !isDocumentURL(id) {
		return Metadata{}, model.Errorf(model.InvalidInput, "authorize.unknown_client",
			"this client is not registered here; remove the server from your client, and add it again")
	}
	client, err := s.fetchDocument(ctx, id)
	if err != nil {
		return Metadata{}, model.Errorf(model.InvalidInput, "authorize.document",
			"the client's description at %s cannot be used: %s", id, model.PhraseOf(err))
	}
	client.Name = displayName(client.Name)
	return client.Metadata, nil
}

func (s *Service) fetchDocument(ctx context.Context, id string) (client document, err error) {
	ctx, cancel := context.WithTimeout(ctx, documentTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, id, nil)
	if err != nil {
		return client, err
	}
	request.Header.Set("Accept", "application/json")
	send := s.Backends.SendPublic
	if s.PrivateDocuments {
		send = s.Backends.HTTP().Transport.RoundTrip
	}
	response, err := send(request)
	if err != nil {
		return client, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return client, model.Problemf("authorize.document_status", "it answers with status %d", response.StatusCode)
	}
	err = json.UnmarshalRead(io.LimitReader(response.Body, maxDocument), &client)
	if err != nil || client.ID != id {
		return client, model.Problemf("authorize.document_invalid",
			"it must be JSON of at most 16 KiB, whose client_id is its own URL")
	}
	if client.AuthMethod != "" && client.AuthMethod != "none" && !slices.Contains(client.AuthMethods, "none") {
		return client, model.Problemf("authorize.document_method", "its token_endpoint_auth_method must be none")
	}
	return client, nil
}
