package console

import (
	"slices"

	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

// failingUpstreams are those that the namespace's live servers use.
func (v *visit) failingUpstreams() []catalog.UpstreamHealth {
	return slices.DeleteFunc(v.Catalog.UpstreamHealth(), func(u catalog.UpstreamHealth) bool {
		return u.Namespace != v.caller.Namespace || u.State != upstream.Failing
	})
}

func (v *visit) troubles() (web.Troubles, error) {
	secrets, err := do(v, system.CheckSecrets{})
	return web.Troubles{Upstreams: v.failingUpstreams(), Secrets: secrets}, err
}
