package console

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

func (v *visit) modelRef() agent.ModelRef { return agent.ModelRef{ModelID: v.param("model")} }

func listModels(v *visit) error {
	wanted := v.recordsWanted()
	wanted.Newest = false // Of two models with one priority, the older is asked first.
	list, err := do(v, agent.ListModels{Paging: wanted})
	if err != nil {
		return err
	}
	active, err := do(v, agent.GetActiveModels{})
	if err != nil {
		return err
	}
	paging := v.pagingUpTo(list.NextOffset, list.Total)
	return v.render(web.ModelsPage(list.Models, active.ActiveModels, paging))
}

func createModel(v *visit) error {
	m := agent.NewModel()
	m.Purpose = cmp.Or(v.query("purpose"), m.Purpose)
	for _, preset := range chatmodel.Presets {
		if preset.Provider == v.query("preset") {
			m.Provider = preset.Provider
			m.BaseURL = preset.BaseURL
			m.ContextSize = preset.ContextSize
		}
	}
	if v.r.PostForm.Get("name") == "" {
		v.r.PostForm.Del("name") // The operation then names it after the model.
	}
	return saveModel(v, web.ModelForm{Form: web.FormOf(m)}, "common.created")
}

func getModel(v *visit) (agent.ModelResult, error) {
	return do(v, agent.GetModel{ModelRef: v.modelRef()})
}

func editModel(v *visit, found agent.ModelResult) error {
	return saveModel(v, web.ModelForm{Form: recordForm(found.Model), Saved: found.Model}, "common.saved")
}

// saveModel takes the form's three buttons: list the endpoint's models, test the connection, and save.
func saveModel(v *visit, p web.ModelForm, done web.Msg) error {
	var err error
	unsetClearedParameters(v.r.PostForm, p.Form)
	settings := chat.Settings{ModelID: p.Saved.ID}
	switch v.r.PostForm.Get("probe") {
	case "list":
		p.Listed, err = probeModel(v, p.Form, chat.ListEndpointModels{Settings: settings})
	case "test":
		p.Tested, err = probeModel(v, p.Form, chat.TestModel{Settings: settings})
	default:
		_, ok := saveRecord(v, p.Form, agent.SaveModel{ModelID: p.Saved.ID})
		if ok {
			return v.done("/models", done, "Name", cmp.Or(p.Get("name"), p.Get("model")))
		}
	}
	if err != nil {
		p.Failure = op.Coded(err)
	}
	return v.render(web.ModelPage(p))
}

// unsetClearedParameters has a cleared field mean "none", where the operation would take it as "unchanged".
func unsetClearedParameters(posted url.Values, shown *web.Form) {
	cleared := func(name string) bool {
		return posted.Has(name) && strings.TrimSpace(posted.Get(name)) == "" && shown.Get(name) != ""
	}
	if cleared("temperature") {
		posted.Set("unset_temperature", "true")
	}
	for name, none := range map[string]string{"max_tokens": "0", "context_size": "0", "extra_body": "{}"} {
		if cleared(name) {
			posted.Set(name, none)
		}
	}
}

// probeModel is submit with the failure kept off the form, as it is shown beside the button.
func probeModel[Out any, In op.Input[*chat.Service, Out]](v *visit, f *web.Form, input In) (*Out, error) {
	if !v.decode(f, &input) {
		return nil, f.Error
	}
	output, err := do[*chat.Service, Out](v, input)
	return &output, err
}

func deleteModel(v *visit, found agent.ModelResult) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, agent.DeleteModel{ModelRef: v.modelRef()})
	if ok {
		return v.done("/models", "common.deleted", "Name", found.Model.Name)
	}
	return v.render(web.DeleteModelPage(f, found.Model))
}
