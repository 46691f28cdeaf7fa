package chatmodel

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/secret"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	maxRefusal = 64 << 10
	maxReason  = 600
)

var (
	errBroken  = model.Problemf("chatmodel.model_broken", "the connection ended before the reply was complete")
	errForeign = model.Problemf("chatmodel.model_foreign", "the reply is not that of an OpenAI-compatible API; check the base URL, which often ends in /v1")

	// halfMasked is how providers quote a wrong key: its ends, around stars.
	halfMasked = regexp.MustCompile(`[\w-]*\*{3,}[\w-]*`)
	overflow   = regexp.MustCompile(`(?i)context[ _](length|size|window)|maximum context|too many tokens|prompt is too long`)
)

func tooLarge(limit int) error {
	return fmt.Errorf("the reply is larger than the limit of %d MiB", limit>>20)
}

// Error is why an endpoint gave no answer, or no whole one.
type Error struct {
	// Status is zero unless the endpoint refused the request.
	Status  int
	Message string
	// RetryAfter is nil unless the endpoint said when to try again.
	RetryAfter *time.Duration
}

func (e *Error) Error() string { return e.Message }

// Overflow reports whether the request did not fit the model's context.
func (e *Error) Overflow() bool { return overflow.MatchString(e.Message) }

// explain makes any error fit to show. Nil stays nil.
func (e Endpoint) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Message: err.Error()}
	}
	// The key goes first, so that the cut cannot leave half of it.
	scrubbed := secret.NewScrubber([]string{e.Key}).Replace(strings.ToValidUTF8(failure.Message, "\uFFFD"))
	failure.Message = model.Preview(halfMasked.ReplaceAllString(scrubbed, model.Masked), maxReason)
	return failure
}

func refusalOf(response *http.Response) *Error {
	status := response.StatusCode
	refusal := &Error{Status: status, Message: strings.TrimSpace(fmt.Sprintf("the endpoint answered %d %s", status, http.StatusText(status)))}
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		refusal.RetryAfter = retryAfter(response.Header.Get("Retry-After"))
	}
	if refusal.RetryAfter != nil {
		refusal.Message += fmt.Sprintf(" (try again in %.0f s)", refusal.RetryAfter.Seconds())
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal))                                    // The status says enough without it.
	if reason := reasonIn(body); reason != "" && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) { // Not a proxy's page.
		refusal.Message += ": " + reason
	}
	return refusal
}

func retryAfter(header string) *time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 && seconds < 1e9 {
		return new(time.Duration(seconds * float64(time.Second)))
	} else if at, err := http.ParseTime(header); err == nil {
		return new(max(0, time.Until(at)))
	}
	return nil
}

// failureOf reads an error that came in place of an answer, after a 200.
func failureOf(body []byte) *Error {
	return &Error{Message: "the endpoint reported an error: " + reasonIn(body)}
}

// reasonIn finds the words in an error: under error.message, as error itself, or under message.
func reasonIn(body []byte) string {
	var failure struct {
		Error   jsontext.Value `json:"error"`
		Message string         `json:"message"`
	}
	_ = json.Unmarshal(body, &failure, lenient) // What is not JSON is quoted whole.
	if inner := wire.Member(failure.Error, "message"); inner != nil {
		failure.Message = wire.Text(inner)
	}
	return strings.TrimSpace(cmp.Or(failure.Message, wire.Text(failure.Error), string(body)))
}
