package console

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func listOwnKeys(v *visit) error {
	list, err := do(v, registry.ListOwnKeys{})
	if err != nil {
		return err
	}
	return v.render(web.OwnKeysPage(pageOf(v, list.Keys)))
}

// createOwnKey answers with the secret itself: a redirect would have to keep it somewhere.
func createOwnKey(v *visit) error {
	list, err := do(v, registry.ListOwnServers{})
	if err != nil {
		return err
	}
	if len(list.Servers) == 0 {
		return v.redirect("/me")
	}
	f := web.FormOf(registry.ServerRef{Server: v.query("server")})
	out, ok := submit(v, f, registry.CreateOwnKey{})
	if ok {
		connection := web.Connection{Server: f.Get("server"), Secret: out.Secret}
		return v.render(web.OwnKeyCreatedPage(out.Key.Name, connection))
	}
	return v.render(web.NewOwnKeyPage(f, list.Servers))
}

func revokeOwnKey(v *visit) error {
	list, err := do(v, registry.ListOwnKeys{})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(list.Keys, func(key registry.OwnKey) bool { return key.ID == v.param("id") })
	if at < 0 {
		return model.Missing("key", v.param("id"))
	}
	key := list.Keys[at]
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.RevokeOwnKey{ID: key.ID})
	if ok {
		return v.done("/me/keys", "keys.was_revoked", "Name", key.Name)
	}
	return v.render(web.RevokeOwnKeyPage(key, f))
}
