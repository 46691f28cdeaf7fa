package console

import (
	"slices"

	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

// upstreamTroubles are those of the upstreams that the namespace's live servers use.
func (v *visit) upstreamTroubles() web.UpstreamTroubles {
	failing := slices.DeleteFunc(v.Catalog.UpstreamHealth(), func(u catalog.UpstreamHealth) bool {
		return u.Namespace != v.caller.Namespace || u.State != upstream.Failing
	})
	return web.UpstreamTroubles{Failing: failing, Deleted: v.Catalog.DeletedUpstreams(v.caller.Namespace)}
}

func (v *visit) troubles() (web.Troubles, error) {
	secrets, err := do(v, system.CheckSecrets{})
	return web.Troubles{Upstreams: v.upstreamTroubles(), Secrets: secrets}, err
}
