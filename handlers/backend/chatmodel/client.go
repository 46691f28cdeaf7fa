// Package chatmodel talks to endpoints that speak OpenAI's chat completions and embeddings APIs.
package chatmodel

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

const (
	// maxSilence leaves a local model time to load. Keep-alive comments do not count as an answer.
	maxSilence = 3 * time.Minute
	// maxAnswer limits what is kept of a reply, streamed or not.
	maxAnswer = 1 << 20
	maxCalls  = 32
)

var (
	errSilent = model.Problemf("chatmodel.silent",
		"the endpoint sent nothing for %d minutes", int(maxSilence.Minutes()))
	lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
)

// Endpoint is one service, with the key to it. Its errors are *Error, and never hold the key.
type Endpoint struct {
	// HTTP comes from backend.Client.Streaming.
	HTTP         *http.Client
	BaseURL, Key string
}

// Complete streams one answer, and calls progress with all of it so far whenever it grows.
// With an error, the Answer holds what arrived before it.
func (e Endpoint) Complete(ctx context.Context, request Request, progress func(*Answer)) (*Answer, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errSilent) })
	defer silence.Stop()

	answer := new(Answer)
	body, err := request.body()
	if err != nil {
		return answer, e.explain(ctx, err)
	}
	request.Quirks.applyTo(body)
	for {
		response, err := e.send(ctx, http.MethodPost, "chat/completions", body)
		refusal, refused := errors.AsType[*Error](err)
		if refused && body.adapt(refusal) {
			continue
		}
		if err != nil {
			return answer, e.explain(ctx, err)
		}
		request.Quirks.learnFrom(body)
		answer.Accepted = true
		answer.Refused = body.refused
		err = answer.read(ctx, response, func() {
			silence.Reset(maxSilence)
			progress(answer)
		})
		_ = response.Body.Close()
		if err == nil {
			err = answer.settleFinish()
		}
		return answer, e.explain(ctx, err)
	}
}

// Models lists the names of the endpoint's models, sorted.
func (e Endpoint) Models(ctx context.Context) ([]string, error) {
	response, err := e.send(ctx, http.MethodGet, "models", nil)
	if err != nil {
		return nil, e.explain(ctx, err)
	}
	defer response.Body.Close()
	body, err := readWhole(response.Body)
	if err != nil {
		return nil, e.explain(ctx, err)
	}
	var list struct {
		Object string `json:"object"`
		Data   []struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &list, lenient) != nil || (list.Data == nil && list.Object != "list") {
		return nil, e.explain(ctx, errForeign)
	}
	names := make([]string, len(list.Data))
	for i, entry := range list.Data {
		names[i] = entry.ID
	}
	slices.Sort(names)
	return names, nil
}

// send returns a response only for a 2xx.
func (e Endpoint) send(ctx context.Context, method, path string, body *requestBody) (*http.Response, error) {
	if body == nil {
		return e.sendEncoded(ctx, method, path, nil)
	}
	encoded, err := json.Marshal(body, lenient)
	if err != nil {
		return nil, err
	}
	return e.sendEncoded(ctx, method, path, encoded)
}

func (e Endpoint) sendEncoded(ctx context.Context, method, path string, encoded []byte) (*http.Response, error) {
	address, err := url.Parse(e.BaseURL)
	if err != nil || address.Host == "" {
		return nil, model.Problemf("chatmodel.no_url", "the model has no base URL; give it one")
	}
	// People often paste the whole URL from a provider's example.
	base := strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions")
	address.Path = strings.TrimSuffix(base, "/embeddings") + "/" + path
	address.RawPath = ""
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := backend.Do(e.HTTP, request, backend.Bearer(e.Key), nil)
	if err != nil {
		return nil, model.Problemf("chatmodel.unreachable",
			"the endpoint could not be reached: %s", backend.Reason(err))
	}
	if response.StatusCode/100 != 2 {
		defer response.Body.Close()
		return nil, refusalOf(response)
	}
	return response, nil
}

func readWhole(body io.Reader) ([]byte, error) {
	whole, err := io.ReadAll(io.LimitReader(body, backend.MaxReply+1))
	if err != nil {
		return nil, errBroken
	}
	if len(whole) > backend.MaxReply {
		return nil, tooLarge(backend.MaxReply)
	}
	return whole, nil
}
