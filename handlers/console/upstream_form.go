package console

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// upstreamInput is an upstream with its command in two fields, and its maps as rows.
type upstreamInput struct {
	registry.SaveUpstream
	Program    string   `json:"program"`
	Arguments  string   `json:"arguments"`
	HeaderRows pairRows `json:"headerRows"`
	EnvRows    pairRows `json:"envRows"`
}

func upstreamForm(save registry.SaveUpstream) *web.Form {
	in := upstreamInput{SaveUpstream: save, HeaderRows: rowsOfMap(save.Headers), EnvRows: rowsOfMap(save.Env)}
	if len(save.Command) > 0 {
		in.Program = save.Command[0]
		in.Arguments = argumentsText(save.Command[1:])
	}
	return web.FormOf(in)
}

// argumentsOf reads an argument from each line, or all of them from a JSON array.
func argumentsOf(text string) (arguments []string) {
	if strings.HasPrefix(strings.TrimSpace(text), "[") && json.Unmarshal([]byte(text), &arguments) == nil {
		return arguments
	}
	return fieldValue{texts: []string{browserText.Replace(text)}}.items()
}

// argumentsText falls back on JSON for what lines cannot hold, such as an empty argument.
func argumentsText(arguments []string) string {
	lines := strings.Join(arguments, "\n")
	if slices.Equal(argumentsOf(lines), arguments) {
		return lines
	}
	encoded, _ := json.Marshal(arguments) // They were read from JSON.
	return web.IndentJSON(encoded)
}

// fromRows reads the posted rows and command. An editor's form has no command field, and keeps the stored one.
func (in *upstreamInput) fromRows(v *visit) (err error) {
	if v.r.PostForm.Has("program") {
		in.Command = append([]string{strings.TrimSpace(in.Program)}, argumentsOf(in.Arguments)...)
		in.Env, err = in.EnvRows.fromRows("envRows")
	} else if v.r.PostForm.Has("url") {
		in.URL = strings.TrimSpace(in.URL)
		in.Headers, err = in.HeaderRows.fromRows("headerRows")
	}
	return err
}

// saveUpstream lays a posted form over save. A name that is already there stays.
func saveUpstream(v *visit, f *web.Form, save registry.SaveUpstream) (name string, saved bool) {
	in := upstreamInput{SaveUpstream: save}
	if !v.decode(f, &in) || !v.accept(f, in.fromRows(v)) {
		return "", false
	}
	if save.Name != "" {
		in.Name = save.Name
	}
	if _, err := do(v, in.SaveUpstream); v.accept(f, err) {
		return in.Name, true
	}
	field, row, _ := strings.Cut(f.Error.Field, ".")
	switch field {
	case "command":
		blameInstead(f, "program")
	case "headers":
		in.HeaderRows.blame(f, "headerRows", row)
	case "env":
		in.EnvRows.blame(f, "envRows", row)
	}
	return "", false
}

func createUpstream(v *visit, command bool) error {
	save := registry.SaveUpstream{OnlyNew: true}
	f := upstreamForm(save)
	name, saved := saveUpstream(v, f, save)
	if saved {
		return v.done(web.UpstreamPath(name, "tools"), "common.created", "Name", name)
	}
	return v.render(web.NewUpstreamPage(f, command))
}

func editUpstream(v *visit, detail *registry.UpstreamDetail) error {
	u := &detail.Upstream.Upstream
	save := registry.SaveUpstream{UpstreamDefinition: u.UpstreamDefinition, IfUpdatedAt: u.UpdatedAt}
	f := upstreamForm(save)
	name, saved := saveUpstream(v, f, save)
	if saved {
		return v.done(web.UpstreamPath(name, "tools"), "common.saved", "Name", name)
	}
	return v.render(web.EditUpstreamPage(f, u))
}

func createURLUpstream(v *visit) error {
	return createUpstream(v, false)
}

func createCommandUpstream(v *visit) error {
	return createUpstream(v, true)
}
