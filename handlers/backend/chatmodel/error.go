package chatmodel

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/secret"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	maxRefusal = 64 << 10
	maxReason  = 600
)

var (
	errBroken  = model.Problemf("chatmodel.broken", "the connection ended before the reply was complete")
	errForeign = model.Problemf("chatmodel.foreign",
		"the reply is not that of an OpenAI-compatible API; check the base URL, which often ends in /v1")

	// halfMasked is how providers quote a wrong key: its ends, around stars.
	halfMasked = regexp.MustCompile(`[\w-]*\*{3,}[\w-]*`)
	overflow   = regexp.MustCompile(
		`(?i)context[ _](length|size|window)|maximum context|too many tokens|prompt is too long|` +
			`range of input length|input token count.*exceeds|exceeded model token limit|` +
			`reduce the length of the (messages|prompt)|(prompt|输入|上下文).{0,8}(超长|过长|超[过出])|超[过出].{0,12}上下文`)
)

func tooLarge(limit int) error {
	return model.Problemf("chatmodel.too_large", "the reply is larger than the limit of %d MiB", limit>>20)
}

// Error is why an endpoint gave no answer, or no whole one.
type Error struct {
	// Status is zero unless the endpoint refused the request.
	Status int
	Reason model.Phrase
	// RetryAfter is nil unless the endpoint said when to try again.
	RetryAfter *time.Duration
	// parameter is the one that the endpoint gave as the cause, if any.
	parameter string
}

func (e *Error) Error() string { return e.Reason.Text }

// Translatable implements model.Translatable.
func (e *Error) Translatable() model.Phrase { return e.Reason }

// Overflow reports whether the request did not fit the model's context.
func (e *Error) Overflow() bool { return overflow.MatchString(e.Reason.Text) }

// statusesNotOfInput are those of refusals that are about the account or the endpoint.
var statusesNotOfInput = []int{
	http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusNotFound, http.StatusTooManyRequests,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// WithoutInput keeps only the status of a refusal whose words may quote what the endpoint was sent.
func WithoutInput(err error) error {
	refusal, ok := errors.AsType[*Error](err)
	if !ok || refusal.Status == 0 || slices.Contains(statusesNotOfInput, refusal.Status) {
		return err
	}
	bare := *refusal
	bare.Reason = answered(refusal.Status)
	return &bare
}

func answered(status int) model.Phrase {
	return model.Phrasef("chatmodel.answered", "the endpoint answered %s", backend.StatusLine(status))
}

// explain makes any error fit to show. Nil stays nil.
func (e Endpoint) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Reason: model.PhraseOf(err)}
	}
	scrubber := append(secret.NewScrubber([]string{e.Key}), secret.ForURL(e.BaseURL)...)
	failure.Reason = failure.Reason.Rewrite(func(text string) string {
		// The key goes first, so that the cut cannot leave half of it.
		scrubbed := scrubber.Replace(strings.ToValidUTF8(text, "\uFFFD"))
		return model.Preview(halfMasked.ReplaceAllString(scrubbed, model.Masked), maxReason)
	})
	return failure
}

func refusalOf(response *http.Response) *Error {
	status := response.StatusCode
	refusal := &Error{Status: status, Reason: answered(status)}
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		refusal.RetryAfter = retryAfter(response.Header.Get("Retry-After"))
	}
	if refusal.RetryAfter != nil {
		seconds := int(refusal.RetryAfter.Round(time.Second).Seconds())
		refusal.Reason = model.Phrasef("chatmodel.try_again", "%s (try again in %d s)", refusal.Reason, seconds)
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal)) // The status says enough without it.
	refusal.parameter = wire.Text(wire.Member(body, "error", "param"))
	reason := reasonIn(body)
	isPage := bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) // A proxy's HTML is not worth quoting.
	if reason != "" && !isPage {
		refusal.Reason = model.Phrasef("chatmodel.with_reason", "%s: %s", refusal.Reason, reason)
	}
	return refusal
}

func retryAfter(header string) *time.Duration {
	seconds, err := strconv.ParseFloat(header, 64)
	if err == nil && seconds >= 0 && seconds < 1e9 {
		return new(time.Duration(seconds * float64(time.Second)))
	}
	at, err := http.ParseTime(header)
	if err == nil {
		return new(max(0, time.Until(at)))
	}
	return nil
}

// failureOf reads an error that came in place of an answer, after a 200.
func failureOf(body []byte) *Error {
	return &Error{Reason: model.Phrasef("chatmodel.reported", "the endpoint reported an error: %s", reasonIn(body))}
}

// reasonIn finds the words in an error: under error.message, as error itself, or under message.
func reasonIn(body []byte) string {
	listed := gjson.GetBytes(body, "0.error") // Gemini's is the one item of a list.
	if listed.IsObject() {
		body = []byte(listed.Raw)
	}
	var failure struct {
		Error   jsontext.Value `json:"error"`
		Message string         `json:"message"`
	}
	_ = json.Unmarshal(body, &failure, lenient) // What is not JSON is quoted whole.
	inner := wire.Member(failure.Error, "message")
	if inner != nil {
		failure.Message = wire.Text(inner)
	}
	return strings.TrimSpace(cmp.Or(failure.Message, wire.Text(failure.Error), string(body)))
}
