package httptool

import (
	"context"
	"errors"
	"io"
	"net"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

func tooLarge() error {
	return model.Errorf(model.BackendError, "httptool.reply_too_large",
		"the backend's reply is larger than the limit of %d MiB; ask for less", backend.MaxReply>>20)
}

// failure explains a request that got no reply, and says whether it may have run.
func (e *exchange) failure(ctx context.Context, to backend.Origin, err error) error {
	if coded, ok := errors.AsType[*model.Error](err); ok {
		return model.NewError(coded.Code, coded.Field, coded.Reason.Rewrite(e.scrub))
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return backend.Cancelled()
	}
	address := e.scrub(to.Address)
	unsent := backend.Unsent(err)
	busy := errors.Is(err, backend.ErrBusy)
	_, longHeaders := errors.AsType[*fasthttp.ErrSmallBuffer](err)
	network, broken := errors.AsType[net.Error](err)
	late := ctx.Err() != nil || errors.Is(err, fasthttp.ErrTimeout) || (broken && network.Timeout())
	switch {
	case backend.Redirected(err) && (unsent || busy):
		return model.Errorf(model.BackendError, "httptool.redirect_failed",
			"the backend at %s answered with a redirect that could not be followed (%s); the call may have run",
			address, backend.Reason(err).Rewrite(e.scrub))
	case busy:
		return model.Errorf(model.Timeout, "httptool.busy",
			"the backend at %s is at its limit of %d calls in flight, and this one timed out waiting; it was not sent",
			address, backend.MaxInFlight)
	case late && unsent:
		return model.Errorf(model.Timeout, "httptool.connect_timeout",
			"connecting to the backend at %s timed out; the call was not sent", address)
	case late:
		return model.Errorf(model.Timeout, "httptool.timeout",
			"the backend at %s timed out (the limit is %s); the call may still have run", address, e.timeout)
	case unsent:
		return model.Errorf(model.BackendError, "httptool.unreachable",
			"the backend at %s could not be reached: %s", address, backend.Reason(err).Rewrite(e.scrub))
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		return tooLarge()
	case longHeaders:
		return model.Errorf(model.BackendError, "httptool.headers_too_large",
			"the backend at %s sent headers larger than the limit of %d KiB", address, backend.MaxReplyHeaders>>10)
	case broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return model.Errorf(model.BackendError, "httptool.reply_cut_short",
			"the backend at %s closed the connection before its reply was complete; the call may have run", address)
	default: // The parser's own message quotes the reply.
		return model.Errorf(model.BackendError, "httptool.reply_not_http",
			"the backend at %s sent a reply that is not valid HTTP; the call may have run", address)
	}
}
