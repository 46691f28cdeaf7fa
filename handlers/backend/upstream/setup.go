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
	scrubber   scrubber
}

func newSetup(endpoint *model.Endpoint) *setup {
	s := &setup{
		env:        endpoint.Env,
		authorizer: backend.StaticHeaders(backend.SortedHeaders(endpoint.Headers)...),
	}
	s.scrubber.Store(new(secret.ForEndpoint(endpoint)))
	return s
}

func (s *setup) scrubError(e *wire.Error) *wire.Error {
	return &wire.Error{Code: e.Code, Message: s.scrubber.Replace(e.Message), Data: s.scrubber.ReplaceBytes(e.Data)}
}
