package console

import (
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

func init() {
	register(
		page("/models", model.WebRead, listModels),
		form("/models/new", model.Admin, createModel),
		form("/models/{model}/edit", model.Admin, editModel),
		form("/models/{model}/delete", model.Admin, deleteModel),
	)
}

func (v *visit) modelRef() agent.ModelRef { return agent.ModelRef{ModelID: v.param("model")} }

func listModels(v *visit) error {
	window := v.window()
	list, err := do(v, agent.ListModels{Paging: agent.Paging{Contains: model.Head(v.query("q"), 200), Limit: window.Limit, Offset: window.Offset}})
	if err != nil {
		return err
	}
	active, err := do(v, agent.GetActiveModels{})
	if err != nil {
		return err
	}
	return v.render(web.ModelsPage(list.Models, active.ActiveModels, v.paging(list.Total)))
}

func createModel(v *visit) error {
	m := agent.NewModel()
	m.MaxTokens = 0 // A reasoning model can spend any small limit before its first word.
	for _, preset := range chatmodel.Presets {
		if preset.Provider == v.query("preset") {
			m.Provider, m.BaseURL = preset.Provider, preset.BaseURL
		}
	}
	return saveModel(v, m, "common.created")
}

func editModel(v *visit) error {
	found, err := do(v, agent.GetModel{ModelRef: v.modelRef()})
	if err != nil {
		return err
	}
	return saveModel(v, found.Model, "common.saved")
}

// saveModel takes the form's three buttons: save, test the connection, and list the endpoint's models.
func saveModel(v *visit, m model.AIModel, done web.Msg) error {
	p := web.ModelForm{Form: web.FormOf(m), Saved: m}
	p.Values.Set("if_revision", strconv.FormatInt(m.Revision, 10))
	input := agent.SaveModel{ModelID: m.ID}
	if !v.decode(p.Form, &input) {
		return v.render(web.ModelPage(p))
	}
	var err error
	switch settings := (chat.Settings{ModelID: m.ID, BaseURL: input.BaseURL, APIKey: input.APIKey}); v.r.PostForm.Get("probe") {
	case "test":
		var tested chat.Tested
		if tested, err = do(v, chat.TestModel{Settings: settings, Model: input.Model}); err == nil {
			p.Tested = &tested
		}
	case "list":
		var listed chat.EndpointModels
		if listed, err = do(v, chat.ListEndpointModels{Settings: settings}); err == nil {
			p.Listed = &listed
		}
	default:
		if m.ID == "" && p.Get("name") == "" {
			input.Name = nil
		}
		if saved, err := do(v, input); v.accept(p.Form, err) {
			return v.done("/models", done, "Name", saved.Name)
		}
	}
	if err != nil {
		p.Failure = op.Coded(err)
	}
	return v.render(web.ModelPage(p))
}

func deleteModel(v *visit) error {
	found, err := do(v, agent.GetModel{ModelRef: v.modelRef()})
	if err != nil {
		return err
	}
	f := web.FormOf(nil)
	if _, ok := submit(v, f, agent.DeleteModel{ModelRef: v.modelRef()}); ok {
		return v.done("/models", "common.deleted", "Name", found.Model.Name)
	}
	return v.render(web.DeleteModelPage(f, found.Model))
}
