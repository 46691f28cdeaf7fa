package meaning

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/secret"
)

const (
	// batchTimeout leaves a local model time to load.
	batchTimeout = 2 * time.Minute
	// maxText is in characters. A passage is longer only if it is mostly not words.
	maxText = 2000
	// shortestCut is the length at which a text that is still refused is given up.
	shortestCut = 64
)

var (
	errDisabled = model.Problemf("meaning.disabled", "the model is switched off, or its purpose is no longer embedding")
	errLate     = model.Problemf("meaning.late", "the model did not answer in time")
)

// embedder is a namespace's model, ready to be asked.
type embedder struct {
	*model.SearchSetting
	*state
	service *Service
}

func (s *Service) embedder(setting *model.SearchSetting) embedder {
	return embedder{setting, s.stateOf(setting), s}
}

func usable(m *model.AIModel) bool { return m.Enabled && m.Purpose == model.PurposeEmbedding }

func (e embedder) endpoint() (chatmodel.Endpoint, error) {
	if !usable(&e.Model) {
		return chatmodel.Endpoint{}, errDisabled
	}
	key, keyErr := e.service.store.RevealKey(&e.Model)
	address, err := secret.BaseURL{URL: e.Model.BaseURL, Sealed: e.Model.SealedURL}.Reveal(e.service.store.Vault())
	if keyErr != nil || err != nil {
		return chatmodel.Endpoint{}, model.Problemf("meaning.key_unreadable",
			"the stored API key cannot be decrypted; enter it again")
	}
	return chatmodel.Endpoint{HTTP: e.service.http, BaseURL: address, Key: key}, nil
}

// embed makes one request.
func (e embedder) embed(
	ctx context.Context, timeout time.Duration, prefix string, texts ...string,
) ([]search.Vector, error) {
	endpoint, err := e.endpoint()
	if err != nil {
		return nil, err
	}
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = prefix + firstCharacters(text, maxText)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errLate)
	defer cancel()
	reply, err := endpoint.Embed(ctx, e.Model.Model, input)
	if err != nil {
		return nil, err
	}
	e.count(reply.Tokens)
	size := len(reply.Vectors[0])
	if e.Calibrated() && size != e.Calibration.Dimensions {
		return nil, model.Problemf("meaning.resized",
			"the endpoint now gives vectors of %d numbers, not %d; if its model has changed, rebuild the vectors",
			size, e.Calibration.Dimensions)
	}
	vectors := make([]search.Vector, len(texts))
	for i, values := range reply.Vectors {
		vectors[i] = search.NewVector(values)
	}
	return vectors, nil
}

func (e embedder) count(tokens int64) {
	used := model.Usage{Requests: 1, InputTokens: tokens, TotalTokens: tokens, Cost: e.Model.Cost(tokens, 0)}
	if tokens == 0 {
		used.UnknownRequests = 1
	}
	e.locked(func() { e.used.Add(used) })
}

// embedAll gets past an endpoint's limits on the number and the length of texts, which none of them
// announces. A text that it will not take at all gets an empty vector, so that it cannot block the queue.
func (e embedder) embedAll(ctx context.Context, prefix string, texts []string) ([]search.Vector, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	vectors, err := e.embed(ctx, batchTimeout, prefix, texts...)
	if !mayBlameInput(err) {
		return vectors, err
	}
	if len(texts) > 1 {
		first, err := e.embedAll(ctx, prefix, texts[:len(texts)/2])
		if err != nil {
			return nil, err
		}
		second, err := e.embedAll(ctx, prefix, texts[len(texts)/2:])
		return append(first, second...), err
	}
	length := min(utf8.RuneCountInString(texts[0]), maxText)
	if length > shortestCut {
		return e.embedAll(ctx, prefix, []string{firstCharacters(texts[0], length/2)})
	}
	if _, err := e.embed(ctx, batchTimeout, prefix, "hello"); err != nil {
		return nil, err
	}
	// The model works, but it may have come back only just now.
	vectors, err = e.embed(ctx, batchTimeout, prefix, texts...)
	if mayBlameInput(err) {
		return []search.Vector{{}}, nil
	}
	return vectors, err
}

// mayBlameInput includes status 500, with which llama.cpp answers a text that is too long.
func mayBlameInput(err error) bool {
	refusal, refused := errors.AsType[*chatmodel.Error](err)
	return refused && slices.Contains([]int{
		http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity,
		http.StatusInternalServerError,
	}, refusal.Status)
}

func firstCharacters(text string, count int) string {
	for at := range text {
		if count == 0 {
			return text[:at]
		}
		count--
	}
	return text
}
