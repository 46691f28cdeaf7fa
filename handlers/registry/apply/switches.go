package apply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// switchesDigest is empty while nothing is switched.
func switchesDigest(switches []model.Switch) string {
	if len(switches) == 0 {
		return ""
	}
	return model.Digest(switches, nil)
}

// applySwitches sets the switches of the file's tools, and returns the digest for the next apply to
// pass as lastApplied. Those of other tools stay, for when a rollback brings such a tool back.
func (a *applier) applySwitches(
	server *model.Server, settings []registry.SwitchSetting, tools []model.Binding, lastApplied string,
) (string, error) {
	before, err := a.tx.Switches(server.ID)
	if err != nil {
		return "", err
	}
	infos := a.Catalog.Infos(tools)
	if slices.ContainsFunc(tools, func(b model.Binding) bool { return b.Source != nil && b.Source.ListedAt == 0 }) {
		// An upstream's tools are not known yet, so a name cannot be checked and is accepted.
		// A dry run, which fetches no lists, accepts a glob too.
		for _, setting := range settings {
			if a.fetched == nil || !strings.ContainsAny(setting.Tool, "*?[") {
				infos = append(infos, &op.Info{Name: setting.Tool})
			}
		}
	}
	for _, old := range before {
		if !slices.ContainsFunc(infos, func(info *op.Info) bool { return info.Name == old.Tool }) {
			continue
		}
		if err := a.tx.SetSwitch(server.ID, registry.SwitchOf(nil, old.Tool)); err != nil {
			return "", err
		}
	}
	for i, setting := range settings {
		if err := setting.ApplyTo(a.tx, server, infos); err != nil {
			return "", model.Within(fmt.Sprintf("switches.%d", i), err)
		}
	}
	after, err := a.tx.Switches(server.ID)
	if err != nil || slices.Equal(before, after) {
		return switchesDigest(after), err
	}
	if switchesDigest(before) != lastApplied && !a.force {
		return "", model.Within("switches", editedOutside(model.Phrasef("apply.switch_of_server",
			"a switch of server"), server.UniqueKey))
	}
	a.report("switches", server.UniqueKey, registry.Changed)
	return switchesDigest(after), nil
}
