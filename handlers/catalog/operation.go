package catalog

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// CheckOperation holds a key to its server's rules where it runs a built-in operation by another way than
// as that server's tool. The server may offer the operation under another name, or not at all.
func (k *LiveKey) CheckOperation(operation *op.Info) error {
	s := k.Server
	overrides := overridesOf(s.tools.bindings)
	override := overrides.of(operation)
	if override != nil {
		operation = override.Describe(operation)
	}
	states := SwitchStates(s.switches, slices.Concat([]*op.Info{operation}, s.tools.infos))
	switch {
	case !k.caller.May(operation):
		return op.NotAllowed(&k.caller, operation)
	case !states[0].Enabled:
		return op.Disabled(operation)
	case override != nil && len(override.Pins) > 0:
		return model.Errorf(model.PermissionDenied, "catalog.operation_pinned",
			"this key's server pins arguments of %s; call it over MCP, or use a key of another server", operation.Name)
	default:
		return nil
	}
}
