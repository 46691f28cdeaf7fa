package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
)

// maxQuoted is as much of a failed call's reply as is worth a model's attention.
const maxQuoted = 8 << 10

func tooLarge() error {
	return model.Errorf(model.BackendError, "backend.backend_reply_larger_than", "the backend's reply is larger than the limit of %d MiB; ask for less", maxReply>>20)
}

// failure explains a request that got no reply, and says whether it may have run.
func (t *httpTool) failure(ctx context.Context, to origin, err error) error {
	if coded, ok := errors.AsType[*model.Error](err); ok {
		return coded
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return model.Errorf(model.Cancelled, "backend.call_cancelled", "the call was cancelled")
	}
	backend := "the backend at " + t.scrub(to.address)
	_, unsent := errors.AsType[*connectError](err)
	_, longHeaders := errors.AsType[*fasthttp.ErrSmallBuffer](err)
	network, broken := errors.AsType[net.Error](err)
	late := ctx.Err() != nil || errors.Is(err, fasthttp.ErrTimeout) || (broken && network.Timeout())
	_, redirected := errors.AsType[*redirectedError](err)
	switch {
	case redirected && (unsent || errors.Is(err, errBusy)):
		return model.Errorf(model.BackendError, "backend.answered_redirect_could_not", "%s answered with a redirect that could not be followed (%s); the call may have run", backend, t.scrub(reason(err)))
	case errors.Is(err, errBusy):
		return model.Errorf(model.Timeout, "backend.limit_calls_flight_one", "%s is at its limit of %d calls in flight, and this one timed out waiting; it was not sent", backend, maxInFlight)
	case late && unsent:
		return model.Errorf(model.Timeout, "backend.connecting_timed_out_call", "connecting to %s timed out; the call was not sent", backend)
	case late:
		return model.Errorf(model.Timeout, "backend.timed_out_limit_call", "%s timed out (the limit is %s); the call may still have run", backend, t.timeout)
	case unsent:
		return model.Errorf(model.BackendError, "backend.could_not_reached", "%s could not be reached: %s", backend, t.scrub(reason(err)))
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		return tooLarge()
	case longHeaders:
		return model.Errorf(model.BackendError, "backend.sent_headers_larger_than", "%s sent headers larger than the limit of %d KiB", backend, maxReplyHeaders>>10)
	case broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return model.Errorf(model.BackendError, "backend.closed_connection_before_reply", "%s closed the connection before its reply was complete; the call may have run", backend)
	default: // The parser's own message quotes the reply.
		return model.Errorf(model.BackendError, "backend.sent_reply_not_valid", "%s sent a reply that is not valid HTTP; the call may have run", backend)
	}
}

// reason drops the socket addresses that the net package wraps around a cause.
func reason(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "looking up " + lookup.Name + ": " + lookup.Err
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		return operation.Err.Error()
	}
	return err.Error()
}

// refusal is a reply whose status is not 2xx. Its body follows on a new line.
func (t *httpTool) refusal(resp *fasthttp.Response, body []byte) error {
	message := "the backend answered " + statusLine(resp.StatusCode())
	if wait := resp.Header.Peek("Retry-After"); len(wait) > 0 {
		message += fmt.Sprintf(" (Retry-After: %.40s)", t.scrub(string(wait)))
	}
	// Secrets go first, so that the cut cannot leave half of one.
	quoted := t.scrub(strings.TrimSpace(string(body[:min(len(body), 8*maxQuoted)])))
	if len(quoted) > maxQuoted {
		quoted = quoted[:maxQuoted] + "…"
	}
	if quoted != "" {
		message += "\n" + strings.ToValidUTF8(quoted, "\uFFFD")
	}
	return model.Errorf(model.BackendError, "backend.quoted", "%s", message)
}

func statusLine(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}
