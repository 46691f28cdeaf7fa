package agent

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// ModelRef names a model.
type ModelRef struct {
	ModelID string `json:"model_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
}

type ListModels struct{ Paging }

type ModelList struct {
	Page
	Models []model.AIModel `json:"models"`
}

func (ListModels) Spec() op.Spec {
	return reads("web_list_ai_models",
		"List the configured AI models. Prices are for 1,000 tokens; an API key reads ********.")
}

func (in ListModels) Run(ctx context.Context, _ *Service, r *op.Request) (ModelList, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (ModelList, error) {
		list, total, err := tx.AIModels(r.Namespace(), in.listing())
		for i := range list {
			outlineFor(r.Caller, &list[i])
		}
		return ModelList{pageOf(in.Offset, len(list), total), list}, err
	})
}

type GetModel struct{ ModelRef }

type ModelResult struct {
	Model model.AIModel `json:"model"`
}

func (GetModel) Spec() op.Spec { return reads("agent_get_model", "Get one AI model.") }

func (in GetModel) Run(ctx context.Context, _ *Service, r *op.Request) (ModelResult, error) {
	found, err := view(ctx, r, (*db.Tx).AIModel, in.ModelID, nil)
	outlineFor(r.Caller, &found)
	return ModelResult{found}, err
}

func outlineFor(caller *op.Caller, m *model.AIModel) {
	if !secret.SeesAddresses(caller.Scopes) {
		m.BaseURL = secret.OutlineURL(m.BaseURL)
		m.ExtraBody = nil
	}
}

type GetActiveModels struct{}

type ActiveModels struct {
	// ActiveModels is by purpose.
	ActiveModels map[string]ActiveModel `json:"active_models"`
}

type ActiveModel struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Model    string `json:"model"`
	Provider string `json:"provider"`
	Purpose  string `json:"purpose"`
	Priority int    `json:"priority"`
}

func (GetActiveModels) Spec() op.Spec {
	return reads("web_get_active_models",
		"Get the model in use for each purpose (chat, vision and so on): the enabled one with the lowest priority "+
			"number.")
}

func (GetActiveModels) Run(ctx context.Context, _ *Service, r *op.Request) (ActiveModels, error) {
	enabled, err := op.Get(ctx, r, func(tx *db.Tx) ([]model.AIModel, error) {
		return tx.ActiveModels(r.Namespace(), "")
	})
	active := map[string]ActiveModel{}
	for _, m := range enabled {
		if _, taken := active[m.Purpose]; !taken {
			active[m.Purpose] = ActiveModel{m.ID, m.Name, m.Model, m.Provider, m.Purpose, m.Priority}
		}
	}
	return ActiveModels{active}, err
}

type SaveModel struct {
	ModelID     string   `json:"model_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"The model to change; none adds one."`
	Name        *string  `json:"name,omitzero" jsonschema:"minLength=1,maxLength=200" doc:"Its name here, which no other may have; model at first."`
	Model       *string  `json:"model,omitzero" jsonschema:"minLength=1,maxLength=200" doc:"The endpoint's name for it. Needed to add one."`
	Provider    *string  `json:"provider,omitzero" jsonschema:"maxLength=200"`
	Purpose     *string  `json:"purpose,omitzero" jsonschema:"minLength=1,maxLength=50" doc:"chat (at first), vision, video, tts, stt or embedding."`
	Enabled     *bool    `json:"enabled,omitzero"`
	BaseURL     *string  `json:"base_url,omitzero" jsonschema:"maxLength=2000" doc:"An OpenAI-compatible endpoint, such as https://api.openai.com/v1."`
	APIKey      *string  `json:"api_key,omitzero" jsonschema:"maxLength=8000" doc:"Stored encrypted. Give it again when base_url moves to another host."`
	Priority    *int     `json:"priority,omitzero" doc:"The lower is tried first."`
	InputPrice  *float64 `json:"input_price,omitzero" jsonschema:"minimum=0,maximum=1000000" doc:"For 1,000 tokens."`
	OutputPrice *float64 `json:"output_price,omitzero" jsonschema:"minimum=0,maximum=1000000" doc:"For 1,000 tokens."`
	ModelParameters
	Edit
}

type ModelSaved struct {
	ModelRef
	Name string `json:"name"`
}

// NewModel returns a model with every default.
func NewModel() model.AIModel {
	return model.AIModel{Provider: "openai", Purpose: model.PurposeChat, Enabled: true, Priority: 10}
}

func (SaveModel) Spec() op.Spec {
	return op.Spec{
		Name: "web_save_ai_model", Scope: model.Admin, Effect: op.Updates,
		Description: "Add an AI model, or change the one with model_id." + onlyGiven,
	}
}

func (in SaveModel) Run(ctx context.Context, s *Service, r *op.Request) (ModelSaved, error) {
	saved := NewModel()
	err := r.Write(ctx, func(tx *db.Tx) (_ string, err error) {
		saved.Namespace = r.Namespace()
		if in.ModelID != "" {
			saved, err = tx.AIModel(r.Namespace(), in.ModelID)
			if err != nil {
				return "", err
			}
		}
		formerName := saved.Name
		if err := in.begin(model.Kind("model"), &saved.Record); err != nil {
			return "", err
		}
		if err := in.AssignTo(&saved, s.store.Vault()); err != nil {
			return "", err
		}
		if saved.Name != formerName {
			if err := tx.CheckModelName(&saved); err != nil {
				return "", err
			}
		}
		err = tx.SaveAIModel(&saved)
		return saved.ID, err
	})
	return ModelSaved{ModelRef{saved.ID}, saved.Name}, err
}

// AssignTo checks the given fields and sets them in m, without saving it.
func (in SaveModel) AssignTo(m *model.AIModel, vault *db.Vault) (err error) {
	former := secret.BaseURL{URL: m.BaseURL, Sealed: m.SealedURL}
	op.Assign(&m.Model, in.Model)
	op.Assign(&m.Name, in.Name)
	op.Assign(&m.Provider, in.Provider)
	op.Assign(&m.Purpose, in.Purpose)
	op.Assign(&m.Enabled, in.Enabled)
	op.Assign(&m.BaseURL, in.BaseURL)
	op.Assign(&m.Priority, in.Priority)
	op.Assign(&m.InputPrice, in.InputPrice)
	op.Assign(&m.OutputPrice, in.OutputPrice)
	m.Name = cmp.Or(m.Name, m.Model)
	m.BaseURL = strings.TrimSpace(m.BaseURL)
	if err := filled("model", m.Model); err != nil {
		return err
	}
	if err := filled("name", m.Name); err != nil {
		return err
	}
	if err := in.assignParameters(m); err != nil {
		return err
	}
	if err := checkBaseURL(m.BaseURL); err != nil {
		return err
	}
	address, err := former.Replace(vault, m.BaseURL)
	if model.CodeOf(err) == model.InvalidInput {
		return model.NewError(model.InvalidInput, "base_url", op.Coded(err).Reason)
	}
	if err != nil {
		return err
	}
	m.BaseURL = address.URL
	m.SealedURL = address.Sealed
	masked := in.APIKey != nil && *in.APIKey == model.Masked
	switch {
	case masked && len(m.APIKey) == 0:
		return model.Invalid("api_key", "agent.model_key_absent", "is masked, but no key is stored; enter it")
	case masked || in.APIKey == nil:
		// Otherwise whoever may edit a model could send its key to a host of their own.
		if len(m.APIKey) > 0 && originOf(m.BaseURL) != originOf(former.URL) {
			return model.Invalid("api_key", "agent.model_key_moved",
				"was stored for another host; enter it again, or clear it")
		}
	case isBlank(*in.APIKey):
		m.APIKey = nil
	default:
		m.APIKey, err = vault.Seal([]byte(strings.TrimSpace(*in.APIKey)))
	}
	return err
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

func checkBaseURL(address string) error {
	if address == "" {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return model.Invalid("base_url", "agent.model_url",
			"should be an http or https address, such as https://api.openai.com/v1")
	}
	hasSecret := parsed.User != nil
	for name := range parsed.Query() {
		hasSecret = hasSecret || secret.IsParameter(name)
	}
	if hasSecret {
		return model.Invalid("base_url", "agent.model_url_secret",
			"holds a credential, which every reader would see; put it in api_key")
	}
	return nil
}

type DeleteModel struct{ ModelRef }

func (DeleteModel) Spec() op.Spec {
	return op.Spec{
		Name: "web_delete_ai_model", Scope: model.Admin, Effect: op.Deletes,
		Description: "Delete an AI model and its key, for good. Its recorded usage stays.",
	}
}

func (in DeleteModel) Run(ctx context.Context, _ *Service, r *op.Request) (ModelRef, error) {
	_, err := change(ctx, r, (*db.Tx).AIModel, in.ModelID, (*db.Tx).DeleteAIModel)
	return in.ModelRef, err
}
