package console

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/formats/schemaform"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func listKeys(v *visit, s shownServer) error {
	list, err := do(v, registry.ListKeys{ServerRef: s.ref()})
	if err != nil {
		return err
	}
	slices.SortStableFunc(
		list.Keys,
		func(a, b model.Key) int { return cmp.Compare(min(a.RevokedAt, 1), min(b.RevokedAt, 1)) },
	)
	keys, paging := pageOf(v, list.Keys)
	return v.render(web.KeysPage(s.ServerDetail, keys, list.Unmatched, paging))
}

// createKey answers with the secret itself: a redirect would have to keep it somewhere.
func createKey(v *visit, s shownServer) error {
	connection, _, err := connectionTo(v, s.key())
	if err != nil {
		return err
	}
	f := web.FormOf(registry.KeyDefinition{Scopes: usualScopes(s)})
	// No box ticked means no scope, which is refused, and not the default.
	none := registry.KeyDefinition{Scopes: model.Scopes{}}
	out, ok := submit(v, f, registry.CreateKey{ServerRef: s.ref(), KeyDefinition: none})
	if ok {
		connection.Secret = out.Secret
		return v.render(web.KeyCreatedPage(out.Key.Name, connection, out.Warned))
	}
	return v.render(web.NewKeyPage(s.key(), f))
}

// usualScopes let a key use the server's own tools and agent data, and never the registry.
func usualScopes(s shownServer) model.Scopes {
	for _, scope := range []model.Scope{model.WebWrite, model.WebRead} {
		if slices.ContainsFunc(s.Tools, func(tool registry.ToolState) bool { return tool.Scope == scope }) {
			return model.Scopes{model.ToolsCall, scope}
		}
	}
	return model.Scopes{model.ToolsCall}
}

// onKey gives a handler the unrevoked key that the path names.
func onKey(handle func(*visit, shownServer, model.Key) error) func(*visit) error {
	return onServer(func(v *visit, s shownServer) error {
		list, err := do(v, registry.ListKeys{ServerRef: s.ref()})
		if err != nil {
			return err
		}
		for _, key := range list.Keys {
			if key.ID == v.param("id") && key.RevokedAt == 0 {
				return handle(v, s, key)
			}
		}
		return model.Missing("key", v.param("id"))
	})
}

func editKey(v *visit, s shownServer, key model.Key) error {
	f := s.editForm(v, key, seenKey(key))
	f.Values.Set("expiresAt", strings.TrimSuffix(f.Get("expiresAt"), "T00:00:00Z"))
	in := registry.UpdateKey{KeyRef: registry.KeyRef{Server: s.key(), Key: key.ID}}
	if v.decode(f, &in) {
		// The operation keeps a field that is absent, so a field left blank is sent as an explicit empty value.
		in.Scopes = append(model.Scopes{}, in.Scopes...)
		in.Tools = append(model.Globs{}, in.Tools...)
		in.NeverExpires = in.ExpiresAt == nil
		in.RatePerMinute = cmp.Or(in.RatePerMinute, new(0))
		if slices.Equal(
			slices.Sorted(slices.Values(in.Scopes)),
			slices.Compact(slices.Sorted(slices.Values(key.Scopes))),
		) {
			in.Scopes = nil // Check boxes have an order of their own.
		}
		if _, err := do(v, in); v.accept(f, err) {
			return v.done(s.path("keys"), "common.saved", "Name", key.Name)
		}
	}
	return v.render(web.EditKeyPage(s.key(), key, f))
}

func revokeKey(v *visit, s shownServer, key model.Key) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.RevokeKey{KeyRef: registry.KeyRef{Server: s.key(), Key: key.ID}})
	if ok {
		return v.done(s.path("keys"), "keys.was_revoked", "Name", key.Name)
	}
	return v.render(web.RevokeKeyPage(s.key(), key, f))
}

func showConnection(v *visit, s shownServer) error {
	connection, _, err := connectionTo(v, s.key())
	if err != nil {
		return err
	}
	return v.render(web.ConnectPage(s.ServerDetail, connection))
}

// connectionTo describes how to reach a server's live release. Only an administrator learns this machine's paths.
func connectionTo(v *visit, uniqueKey string) (web.Connection, *catalog.Trial, error) {
	c := web.Connection{Server: uniqueKey, Stdio: []string{"catflap", "stdio", uniqueKey}}
	if web.May(v.ctx, model.Host) {
		program, _ := os.Executable() // Without these two, the usual command and folder are the best guess.
		folder, _ := filepath.Abs(v.DataDir)
		c.Stdio = []string{cmp.Or(program, "catflap"), "stdio", "--data", cmp.Or(folder, v.DataDir), uniqueKey}
	}
	trial, err := v.Catalog.Trial(v.ctx, v.caller, uniqueKey, false)
	if err != nil {
		return c, nil, err
	}
	for _, info := range trial.Infos() {
		tool, _ := trial.Tool(info.Name)
		if info.ReadOnly() && !tool.Disabled && (info.Scope == model.WebRead || info.Scope == model.ToolsCall) &&
			!slices.ContainsFunc(
				schemaform.Of(info.Schema.JSON()),
				func(f schemaform.Field) bool { return f.Required },
			) {
			c.Sample = info.Name
			break
		}
	}
	return c, trial, nil
}
