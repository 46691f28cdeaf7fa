package registry

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// SwitchSetting changes the switches of one tool. Its second field is not called confirm,
// because that argument confirms the call itself.
type SwitchSetting struct {
	Tool         string `json:"tool" jsonschema:"required,minLength=1" doc:"A tool's name, or a glob for all that it matches now."`
	Enabled      *bool  `json:"enabled,omitzero" doc:"Whether clients can see and call the tool."`
	NeedsConfirm *bool  `json:"needsConfirm,omitzero" doc:"Whether a built-in write needs confirm: true."`
}

// SwitchOf finds a tool's switches. One that has none stored is enabled and needs confirmation.
func SwitchOf(switches []model.Switch, tool string) model.Switch {
	at := slices.IndexFunc(switches, func(s model.Switch) bool { return s.Tool == tool })
	if at >= 0 {
		return switches[at]
	}
	return model.Switch{Tool: tool, Enabled: true, Confirm: true}
}

// ApplyTo stores the setting for those of tools that it names.
func (setting SwitchSetting) ApplyTo(tx *db.Tx, server *model.Server, tools []*op.Info) error {
	switches, err := tx.Switches(server.ID)
	if err != nil {
		return err
	}
	matched := false
	for _, tool := range tools {
		if tool.Name != setting.Tool && !(model.Globs{setting.Tool}).Match(tool.Name) {
			continue
		}
		matched = true
		state := SwitchOf(switches, tool.Name)
		op.Assign(&state.Enabled, setting.Enabled)
		if tool.Confirm {
			op.Assign(&state.Confirm, setting.NeedsConfirm)
		}
		if err := tx.SetSwitch(server.ID, state); err != nil {
			return err
		}
	}
	if !matched {
		return model.Within("tool", model.Errorf(model.NotFound, "registry.switch_unmatched",
			"server %q has no tool that matches %q", server.UniqueKey, setting.Tool))
	}
	return nil
}

type SetSwitch struct {
	ServerRef
	SwitchSetting
}

func (SetSwitch) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_switch", Scope: model.Admin, Effect: op.Updates,
		Description: "Enable or disable a server's tool, or say whether it needs confirm: true. It holds at once, " +
			"and no rollback changes it.",
	}
}

func (in SetSwitch) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	return s.editServer(ctx, r, ServerEdit{Server: in.Server}, func(tx *db.Tx, server *model.Server) (string, error) {
		draft, live, err := DraftAndLive(tx, server)
		if err != nil {
			return "", err
		}
		return in.Tool, in.ApplyTo(tx, server, s.Catalog.Infos(slices.Concat(draft, live)))
	})
}
