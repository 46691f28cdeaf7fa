package upstream

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/wire"
)

// maxQuoted is as much of a refusal's body as is worth a model's attention.
const maxQuoted = 2 << 10

var errSessionLost = model.Problemf("upstream.session_lost", "no longer knows the session")

var jsonType = []string{"application/json"}

// fetch makes one HTTP request, with the upstream's own headers beside those given.
func (conn *connection) fetch(
	ctx context.Context, method, address string, header http.Header, body []byte,
) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, &unsentError{error: model.Problemf("upstream.url_invalid", "has a URL that is not valid")}
	}
	request.Header = header
	if body != nil {
		header["Content-Type"] = jsonType
	}
	response, err := conn.roundTrip(request)
	if err == nil {
		return response, nil
	}
	_, denied := errors.AsType[*unsentError](err)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case denied:
		return nil, err
	case backend.Unsent(err):
		return nil, &unsentError{error: model.Problemf("upstream.unreachable",
			"could not be reached: %s", backend.Reason(err))}
	default:
		return nil, model.Problemf("upstream.no_reply", "did not reply: %s", backend.Reason(err))
	}
}

func succeeded(response *http.Response) bool { return response.StatusCode/100 == 2 }

func isEventStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), wire.EventStream)
}

// refusalOf explains a reply that is not a success.
func (conn *connection) refusalOf(response *http.Response) error {
	body := readRefusal(response)
	code := response.StatusCode
	// A 401 or 403 is about Catflap's credential, so its JSON-RPC error is not relayed to the caller.
	if code != http.StatusUnauthorized && code != http.StatusForbidden {
		messages, _, _ := wire.Parse(validUTF8(body))
		if len(messages) == 1 && messages[0].Error != nil && messages[0].ID.Kind() == '0' {
			return conn.scrubError(messages[0].Error)
		}
	}
	quoted := conn.scrubber.Replace(string(body[:min(len(body), 8*maxQuoted)]))
	return &statusError{code, strings.ToValidUTF8(strings.TrimSpace(quoted[:min(len(quoted), maxQuoted)]), "\uFFFD")}
}

func (conn *connection) receiveEvent(event wire.Event, via *call) {
	if event.Type == "" || event.Type == "message" {
		conn.receive(event.Data, event.TooLarge, via)
	}
}
