package op

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const addedConfirmSchema = `{"type":"boolean","default":false,"description":"Set to true to go ahead with this call."}`

// confirmingTool is a tool that a switch has made need confirming.
type confirmingTool struct {
	Tool
	info Info
}

func (t *confirmingTool) Info() *Info { return &t.info }

// NeedingConfirm makes a tool run only with confirm: true. The argument is added to its listing, and
// the guard takes it out of each call. A tool's own boolean confirm serves instead, and is passed on.
// If its own is of another type, the added one is called confirm_call.
func NeedingConfirm(tool Tool) Tool {
	info := *tool.Info()
	if info.Confirm {
		return tool
	}
	info.Confirm = true
	schema := info.Schema.JSON()
	properties := wire.Member(schema, "properties")
	if wire.Text(wire.Member(properties, confirmField, "type")) == "boolean" {
		info.ownsConfirm = true
		return &confirmingTool{tool, info}
	}

	info.addedConfirm = confirmField
	for wire.Member(properties, info.addedConfirm) != nil {
		info.addedConfirm += "_call"
	}
	properties = wire.WithMember(properties, info.addedConfirm, jsontext.Value(addedConfirmSchema))
	schema = wire.WithMember(schema, "properties", properties)
	info.Schema = info.Schema.shownAs(func() jsontext.Value { return schema })
	if info.Verbatim != nil {
		info.Verbatim = wire.WithMember(info.Verbatim, "inputSchema", schema)
	}
	return &confirmingTool{tool, info}
}

// GuardArgument names the argument that only confirms a call, and so is not asked of a person who
// confirms by other means. It is empty if the tool has none.
func (i *Info) GuardArgument() string {
	if !i.Confirm || i.ownsConfirm {
		return ""
	}
	return i.confirmArgument()
}

func (i *Info) confirmArgument() string {
	if i.addedConfirm != "" {
		return i.addedConfirm
	}
	return confirmField
}

// checkConfirmed refuses a call that lacks its confirmation, and takes an added argument out of one that has it.
func checkConfirmed(tool Bound, call *Call) error {
	info := tool.Info()
	if !info.Confirm {
		return nil
	}
	if !tool.SkipConfirm && !call.Caller.Confirmed && call.instance[info.confirmArgument()] != true {
		refusal := unconfirmed(info)
		refusal.Tool = info.Name
		return refusal
	}
	if info.addedConfirm != "" {
		delete(call.instance, info.addedConfirm)
		call.Arguments = wire.WithMember(call.Arguments, info.addedConfirm, nil)
	}
	return nil
}

func unconfirmed(info *Info) *model.Error {
	if info.addedConfirm == "" && !info.ownsConfirm {
		return model.Errorf(model.ConfirmationRequired, "op.needs_confirm",
			"%s changes data; call it again with confirm: true", info.Name)
	}
	return model.Errorf(model.ConfirmationRequired, "op.switch_needs_confirm",
		"%s needs confirming on this server; call it again with %s: true", info.Name, info.confirmArgument())
}
