package console

import (
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// shownServer is the server that a page is about.
type shownServer struct{ *registry.ServerDetail }

// onServer gives a handler the server that the path names.
func onServer(handle func(*visit, shownServer) error) func(*visit) error {
	return onRecord(func(v *visit) (shownServer, error) {
		detail, err := do(v, registry.GetServer{ServerRef: registry.ServerRef{Server: v.param("server")}})
		return shownServer{&detail}, err
	}, handle)
}

func (s shownServer) key() string                { return s.Server.UniqueKey }
func (s shownServer) ref() registry.ServerRef    { return registry.ServerRef{Server: s.key()} }
func (s shownServer) edit() registry.ServerEdit  { return registry.ServerEdit{Server: s.key()} }
func (s shownServer) path(page ...string) string { return web.ServerPath(s.key(), page...) }

// form is web.FormOf with the revision that the edit starts from.
func (s shownServer) form(entity any) *web.Form {
	f := web.FormOf(entity)
	f.Values.Set("ifRevision", strconv.FormatInt(s.Server.Revision, 10))
	return f
}

func listServers(v *visit) error {
	window := v.window()
	list, err := do(v, registry.ListServers{NameFilter: v.searchText(), Limit: window.Limit, Offset: window.Offset})
	if err != nil {
		return err
	}
	return v.render(web.ServersPage(list.Servers, v.upstreamTroubles(), v.pagingUpTo(list.NextOffset, list.Total)))
}

func createServer(v *visit) error {
	f := web.FormOf(nil)
	if v.query("preset") == "" { // A preset's results are small already.
		f.Values.Set("resultBudget", strconv.Itoa(model.ProposedResultBudget))
	}
	f.Values.Set("preset", v.query("preset"))
	f.Values.Set("uniqueKey", v.query("preset"))
	out, ok := submit(v, f, registry.CreateServer{})
	if ok && f.Get("preset") != "" {
		return v.done(web.ServerPath(out.Server.UniqueKey, "connect"), "common.created", "Name", out.Server.Name)
	}
	if ok {
		return v.done(web.ServerPath(out.Server.UniqueKey, "tools"), "common.created", "Name", out.Server.Name)
	}
	return v.render(web.NewServerPage(f))
}

func editServer(v *visit, s shownServer) error {
	f := s.editForm(v, s.Server, s.seenSettings())
	// To the operation, an empty number would mean no change.
	if v.r.PostForm.Has("resultBudget") && v.r.PostForm.Get("resultBudget") == "" {
		v.r.PostForm.Set("resultBudget", "0")
	}
	out, ok := submit(v, f, registry.UpdateServer{ServerEdit: s.edit()})
	if ok {
		return v.done(web.ServerPath(out.Server.UniqueKey, "settings"), "common.saved", "Name", out.Server.Name)
	}
	return v.render(web.ServerSettingsPage(s.ServerDetail, f))
}

func deleteServer(v *visit, s shownServer) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.DeleteServer{ServerRef: s.ref()})
	if ok {
		return v.done("/servers", "common.deleted", "Name", s.Server.Name)
	}
	return v.render(web.DeleteServerPage(s.ServerDetail, f))
}

func listSwitches(v *visit, s shownServer) error {
	tools, paging := pageOf(v, searched(v, s.Tools, func(tool registry.ToolState) string { return tool.Tool }))
	return v.render(web.SwitchesPage(s.ServerDetail, tools, paging))
}

func setSwitch(v *visit) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.SetSwitch{ServerRef: registry.ServerRef{Server: v.param("server")}})
	if !ok {
		return f.Error
	}
	v.page.Path = web.ServerPath(v.param("server"), "switches")
	if v.fromScript() {
		return onServer(listSwitches)(v)
	}
	return v.redirect(web.Here(v.ctx))
}

func redirectToTools(v *visit) error {
	return v.redirect(web.ServerPath(v.param("server"), "tools"))
}
