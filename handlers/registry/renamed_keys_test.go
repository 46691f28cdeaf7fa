package registry_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func TestARevokedKeyStaysRevokedWhenTheFileRenamesOrBringsBackItsServer(t *testing.T) {
	app := apptest.Start(t)
	named := func(uniqueKey string) apply.Apply {
		server := apply.ConfigServer{Keys: []registry.KeyDefinition{
			{Name: "leaked", Secret: "the-leaked-key-0123456789"}, {Name: "kept", Secret: "the-kept-key-0123456789"},
		}}
		server.UniqueKey = uniqueKey
		return apply.Apply{Config: apply.Config{ID: "ours", Servers: []apply.ConfigServer{server}}, Prune: true}
	}
	apptest.Do(app, named("first"))
	ref := registry.KeyRef{Server: "first", Key: "leaked"}
	apptest.Do(app, registry.RevokeKey{KeyRef: ref})
	for _, uniqueKey := range []string{"second", "second", "third", "", "third", "", "fourth"} {
		if uniqueKey == "" {
			apptest.Do(app, apply.Apply{Config: apply.Config{ID: "ours"}, Prune: true})
			continue
		}
		apptest.Do(app, named(uniqueKey))
		leaked := app.RPC(uniqueKey, "the-leaked-key-0123456789", "ping", "{}")
		kept := app.RPC(uniqueKey, "the-kept-key-0123456789", "ping", "{}")
		if leaked.Status != http.StatusForbidden || kept.Status != http.StatusOK {
			t.Errorf("%s answers the revoked key with %d, and the other with %d", uniqueKey, leaked.Status, kept.Status)
		}
	}
}
