package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// unsentError is a failure of a request that the server cannot have acted on.
type unsentError struct {
	error
	// stale is set when the connection was at fault, so that a new one may do better.
	stale bool
}

func (e *unsentError) Unwrap() error              { return e.error }
func (e *unsentError) Translatable() model.Phrase { return model.PhraseOf(e.error) }

// eraError is a failure to connect in one era, after which the other is worth trying.
type eraError struct {
	error
	era wire.Era
}

func (e *eraError) Translatable() model.Phrase { return model.PhraseOf(e.error) }

// statusError is an HTTP reply that is neither a success nor a JSON-RPC message.
type statusError struct {
	code int
	body string
}

func (e *statusError) Error() string { return e.Translatable().Text }

func (e *statusError) Translatable() model.Phrase {
	return model.Phrasef("upstream.http_status", "answered %d %s", e.code, http.StatusText(e.code))
}

func isChallenge(err error) bool {
	status, failed := errors.AsType[*statusError](err)
	return failed && backend.IsChallenge(status.code)
}

// excerpt cuts an error that quotes the server, which may say anything at any length.
func excerpt(err error) model.Phrase {
	return model.PhraseOf(err).Rewrite(func(text string) string { return fmt.Sprintf("%.300s", text) })
}

// describe puts the upstream's name before an error, and masks the upstream's secrets in it.
// So every error of this package is worded as the rest of a sentence, in each language.
func (u *Upstream) describe(err error) model.Phrase {
	reason := model.PhraseOf(err).Rewrite(u.scrubber.Replace)
	return model.Phrasef("upstream.failed", "upstream %s %s", u.config.Name, reason)
}

// explain says what went wrong, and whether the request may have run.
func (u *Upstream) explain(ctx context.Context, err error) error {
	if model.CodeOf(err) == model.ConnectionRequired {
		return op.Coded(err)
	}
	_, unsent := errors.AsType[*unsentError](err)
	if _, fromServer := errors.AsType[*wire.Error](err); fromServer && !unsent {
		return err
	}
	outcome := model.Phrasef("upstream.may_have_run", "the call may have run")
	if unsent {
		outcome = model.Phrasef("upstream.not_sent", "the call was not sent")
	}
	if errors.Is(err, errSessionLost) {
		outcome = model.Phrasef("upstream.not_run", "the call did not run")
	}
	_, atLimit := errors.AsType[*limitError](err)
	status, refused := errors.AsType[*statusError](err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return model.Errorf(model.Cancelled, "upstream.call_cancelled", "the call was cancelled")
	case errors.Is(err, errTimeout):
		return model.Errorf(model.Timeout, "upstream.call_timed_out",
			"upstream %s timed out (the limit is %s); %s", u.config.Name, u.timeout, outcome)
	case atLimit:
		return model.Errorf(model.RateLimited, "upstream.failure_with_outcome", "%s; %s", u.describe(err), outcome)
	case refused:
		return model.Errorf(model.BackendError, "upstream.failure_with_body",
			"%s\n%s", u.describe(err), u.scrubber.Replace(status.body))
	default:
		return model.Errorf(model.BackendError, "upstream.failure_with_outcome", "%s; %s", u.describe(err), outcome)
	}
}
