package backend

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"

	"github.com/catflap/catflap/db/model"
)

// MaxQuoted is as much of a failed call's reply as is worth a model's attention.
const MaxQuoted = 8 << 10

// ErrBusy means that a request's time ran out while its origin had MaxInFlight others. It was not sent.
var ErrBusy = model.Problemf("backend.busy", "too many calls in flight")

// connectError is a failure before any of the request was sent.
type connectError struct{ error }

func (e *connectError) Unwrap() error { return e.error }

// redirectedError is a failure after the first request was answered.
type redirectedError struct{ error }

func (e *redirectedError) Unwrap() error { return e.error }

// Unsent reports whether the request that failed did so before any of it was sent.
func Unsent(err error) bool {
	_, unconnected := errors.AsType[*connectError](err)
	network, _ := errors.AsType[*net.OpError](err)
	return unconnected || errors.Is(err, errLinkLocal) ||
		(network != nil && (network.Op == "dial" || network.Op == "proxyconnect"))
}

// Redirected reports whether Send failed while following a redirect, so that the call may have run.
func Redirected(err error) bool {
	_, redirected := errors.AsType[*redirectedError](err)
	return redirected
}

type translatableError interface {
	error
	model.Translatable
}

// Reason is why a request failed, without its URL, which may hold a secret, or its socket addresses.
func Reason(err error) model.Phrase {
	if ours, ok := errors.AsType[translatableError](err); ok {
		return ours.Translatable()
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return model.Phrasef("backend.lookup_failed", "looking up %s: %s", lookup.Name, lookup.Err)
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return model.Phrasef("backend.connection_refused", "connection refused")
	}
	if errors.Is(err, syscall.ECONNRESET) {
		return model.Phrasef("backend.connection_reset", "connection reset by peer")
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		return model.PhraseOf(operation.Err)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return model.PhraseOf(request.Err)
	}
	return model.PhraseOf(err)
}

// Cancelled is the error of a call whose caller gave up.
func Cancelled() error {
	return model.Errorf(model.Cancelled, "backend.cancelled", "the call was cancelled")
}

// Refusal words a reply whose status is not 2xx. Its body follows on a new line.
func Refusal(status int, retryAfter string, body []byte, scrub func(string) string) model.Phrase {
	const maxRetryAfter = 40
	summary := model.Phrasef("backend.answered", "the backend answered %s", StatusLine(status))
	if retryAfter != "" {
		summary = model.Phrasef("backend.answered_retry", "the backend answered %s (Retry-After: %s)",
			StatusLine(status), model.Head(scrub(retryAfter), maxRetryAfter))
	}
	// Secrets go first, so that the cut cannot leave half of one.
	quoted := scrub(strings.TrimSpace(string(body[:min(len(body), 8*MaxQuoted)])))
	if quoted == "" {
		return summary
	}
	if len(quoted) > MaxQuoted {
		quoted = quoted[:MaxQuoted] + "…"
	}
	return model.Phrasef("backend.answered_with_body", "%s\n%s", summary, strings.ToValidUTF8(quoted, "\uFFFD"))
}

// StatusLine is a status with its name, such as "404 Not Found".
func StatusLine(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}
