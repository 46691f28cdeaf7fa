package console

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/formats/schemaform"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

// menuServers is how many servers the playground's menu holds; the list of servers leads to the rest.
const menuServers = 50

func playground(v *visit) error {
	replayed, err := replayedCall(v)
	if err != nil {
		return err
	}
	list, err := do(v, registry.ListServers{Limit: menuServers})
	if err != nil {
		return err
	} else if list.Total == 0 {
		return v.render(web.NoServersPage("nav.playground"))
	}
	p := &web.Playground{Servers: list.Servers, Draft: v.query("draft") != "", Form: web.FormOf(nil)}
	trial, err := v.Catalog.Trial(
		v.ctx,
		v.caller,
		cmp.Or(v.query("server"), replayed.Server, list.Servers[0].UniqueKey),
		p.Draft,
	)
	if err != nil {
		return err
	}
	p.Server = trial.Server
	name := pickTool(v, p, trial.Infos(), cmp.Or(v.query("tool"), replayed.Tool))
	tool, found := trial.Tool(name)
	if !found && v.r.Method == http.MethodPost {
		return model.Missing("tool", name)
	} else if !found {
		return v.render(web.PlaygroundPage(p))
	}
	p.Tool = tool.Info()
	p.Disabled = tool.Disabled
	// Pressing the button is a person's confirmation.
	p.Fields = slices.DeleteFunc(
		schemaform.Of(p.Tool.Schema.JSON()),
		func(f schemaform.Field) bool { return p.Tool.Confirm && f.Key == p.Tool.GuardArgument() },
	)
	if v.r.Method == http.MethodPost {
		tryTool(v, p, trial, tool)
	} else if replayed.ID != 0 {
		prefill(p, replayed.Arguments)
	}
	return v.render(web.PlaygroundPage(p))
}

// pickTool lists the tools, by default on the page that holds the named one, and returns the name of the one to open.
func pickTool(v *visit, p *web.Playground, tools []*op.Info, name string) string {
	if name == "" && v.r.Method != http.MethodPost {
		name = firstTool(tools, v.query("upstream"))
	}
	// A link from the list of entries, or an old call, has the name from before an override.
	named := func(info *op.Info) bool { return info.Name == name }
	renamed := slices.IndexFunc(tools, func(info *op.Info) bool { return slices.Contains(info.Aliases, name) })
	if renamed >= 0 && !slices.ContainsFunc(tools, named) && v.r.Method != http.MethodPost {
		name = tools[renamed].Name
	}
	tools = searched(v, tools, func(info *op.Info) string { return info.Name + "\n" + info.Description })
	at := slices.IndexFunc(tools, named)
	if at >= pageSize && v.query("page") == "" && v.searchText() == "" {
		v.page.Query.Set("page", strconv.Itoa(at/pageSize+1))
	}
	p.Tools, p.Paging = pageOf(v, tools)
	return name
}

// firstTool names the first of an upstream's tools or, without an upstream, of all. It is "" if there is none.
func firstTool(tools []*op.Info, upstream string) string {
	for _, info := range tools {
		if upstream == "" || (info.Verbatim != nil && info.Origin.Source == upstream) {
			return info.Name
		}
	}
	return ""
}

// replayedCall is the logged call that the query names, or a zero one.
func replayedCall(v *visit) (model.Call, error) {
	if v.query("replay") == "" {
		return model.Call{}, nil
	}
	id, err := strconv.ParseInt(v.query("replay"), 10, 64)
	if err != nil {
		return model.Call{}, model.Missing("call", v.query("replay"))
	}
	detail, err := do(v, system.GetCall{ID: id})
	return detail.Call, err
}

// prefill shows a logged call's arguments, and says what the log could not keep.
func prefill(p *web.Playground, logged string) {
	switch {
	case logged == "":
		p.Notice = "playground.not_kept"
		return
	case !jsontext.Value(logged).IsValid():
		p.Notice = "playground.cut_short"
	case strings.Contains(logged, model.Masked):
		p.Notice = "playground.masked"
	default:
		p.Notice = "playground.replaying"
	}
	showArguments(p, jsontext.Value(logged), false)
}

// showArguments puts arguments into the form, or into the JSON field if asked to or if the form cannot hold them.
func showArguments(p *web.Playground, arguments jsontext.Value, raw bool) {
	held := arguments
	if p.Tool.GuardArgument() != "" {
		held = schemaform.Without(arguments, p.Tool.GuardArgument())
	}
	values, fits := p.Fields.Values(held)
	p.Form.Values = values
	p.Raw = raw || !fits
	if p.Raw {
		p.Form.Values.Set("arguments", web.IndentJSON(arguments))
	}
}

// tryTool runs the posted arguments, or turns them from a form into JSON or back.
func tryTool(v *visit, p *web.Playground, trial *catalog.Trial, tool op.Bound) {
	posted := v.r.PostForm
	f := p.Form
	maps.Copy(f.Values, posted)
	var arguments jsontext.Value
	var err error
	p.Raw = posted.Get("raw") == "true"
	if p.Raw {
		arguments, err = schemaform.Parse("arguments", cmp.Or(strings.TrimSpace(posted.Get("arguments")), "{}"))
	} else {
		arguments, err = p.Fields.Arguments(posted)
	}
	wasRaw := p.Raw
	switch {
	case !v.accept(f, err):
	case posted.Has("convert"):
		showArguments(p, arguments, !wasRaw)
		if wasRaw && p.Raw {
			p.Notice = "playground.only_json"
		}
	case v.query("replay") != "" && strings.Contains(string(arguments), model.Masked):
		v.accept(f, model.Errorf(model.InvalidInput, "console.replay_masked",
			"the arguments still hold ********, which the log put in place of a secret; type the real value"))
		return
	default:
		var sample jsontext.Value
		p.Attempt, sample = trial.Sample(v.ctx, tool, arguments)
		p.Picker = fieldPicker(p.Server.UniqueKey, p.Tool, sample)
		if p.Attempt.Failure != nil && p.Attempt.Failure.Field != "" {
			f.Error = p.Attempt.Failure
		}
	}
	if f.Error == nil {
		return
	}
	control, exact := p.Fields.Blame(f.Error.Field)
	switch {
	case p.Raw:
		f.Error = model.NewError(f.Error.Code, "arguments", f.Error.Translatable())
	case exact:
		blameInstead(f, control)
	default:
		f.Error = model.NewError(f.Error.Code, control, f.Error.Translatable())
	}
}
