package upstream

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/secret"
	"github.com/catflap/catflap/handlers/wire"
)

// setup is the credentials that a connection presents, and the means to keep them out of what comes back.
type setup struct {
	env        map[string]string
	authorizer backend.Authorizer
	scrubber   secret.Scrubber
}

func newSetup(endpoint *model.Endpoint) *setup {
	return &setup{
		env:        endpoint.Env,
		authorizer: backend.StaticHeaders(backend.SortedHeaders(endpoint.Headers)...),
		scrubber:   secret.ForEndpoint(endpoint),
	}
}

// setupFor is how a principal's connections are made. The principal is empty for Catflap's own and shared ones.
func (u *Upstream) setupFor(model.Principal) *setup { return u.setup }

func (s *setup) scrubError(e *wire.Error) *wire.Error {
	return &wire.Error{Code: e.Code, Message: s.scrubber.Replace(e.Message), Data: s.scrubber.ReplaceBytes(e.Data)}
}
