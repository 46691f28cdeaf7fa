package console

import (
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func addSwitch(v *visit, s shownServer) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.SetSwitch{ServerRef: s.ref()})
	if ok {
		return v.done(s.path("switches"), "common.saved", "Name", f.Get("tool"))
	}
	return v.render(web.NewSwitchPage(s.key(), f))
}

func removeSwitch(v *visit, s shownServer) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.RemoveSwitch{ServerRef: s.ref(), Tool: v.query("tool")})
	if ok {
		return v.done(s.path("switches"), "common.deleted", "Name", v.query("tool"))
	}
	return v.render(web.RemoveSwitchPage(s.key(), v.query("tool"), f))
}
