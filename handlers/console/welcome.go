package console

import (
	"net/http"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

// welcome works on the namespace's oldest server, which in a new installation is the default one.
func welcome(v *visit) error {
	list, err := do(v, registry.ListServers{Limit: 1})
	if err != nil {
		return err
	} else if list.Total == 0 {
		return v.render(web.NoServersPage("welcome.link"))
	}
	connection, trial, err := connectionTo(v, list.Servers[0].UniqueKey)
	if err != nil {
		return err
	}
	key := registry.KeyDefinition{Name: "my-client", Scopes: model.Scopes{model.ToolsCall, model.WebWrite}}
	w := web.Welcome{Connection: connection, KeyForm: web.FormOf(key)}
	if v.r.PostForm.Get("step") == "call" {
		tool, ok := trial.Tool(w.Sample)
		if ok {
			w.Attempt = trial.Call(v.ctx, tool, nil)
		}
		return v.render(web.WelcomePage(w))
	}
	create := registry.CreateKey{ServerRef: registry.ServerRef{Server: w.Server}, KeyDefinition: key}
	out, ok := submit(v, w.KeyForm, create)
	if ok {
		w.Secret = out.Secret
		w.Key = out.Key
	}
	return v.render(web.WelcomePage(w))
}

// firstContact looks for a call since the key was made: the log knows keys by name, which a revoked one may have had.
func firstContact(v *visit) error {
	keys, err := do(v, registry.ListKeys{ServerRef: registry.ServerRef{Server: v.query("server")}})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(keys.Keys, func(key model.Key) bool { return key.ID == v.query("key") })
	if at < 0 {
		return model.Missing("key", v.query("key"))
	}
	key := keys.Keys[at]
	filter := model.CallFilter{
		LogFilter: model.LogFilter{
			Server: v.query("server"), Actor: "key:" + key.Name,
			Period: model.Period{Since: key.CreatedAt, Until: key.RevokedAt},
		},
		Outcome: model.OutcomeOK,
	}
	found, err := do(v, system.ListCalls{CallFilter: filter, Cursor: model.Cursor{Limit: 1}})
	if err != nil {
		return err
	}
	if len(found.Calls) == 0 {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return v.render(web.FirstContact(v.query("server"), key, &found.Calls[0]))
}
