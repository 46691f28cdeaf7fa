package chat

import (
	"context"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/op"
)

const (
	probeTimeout = time.Minute
	probeTokens  = 16
)

var errProbeLate = model.Problemf("chat.probe_timeout", "the endpoint did not answer within a minute")

// Settings are a model's, saved or not. They are laid over those of model_id, if that is given.
type Settings struct {
	ModelID string  `json:"model_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"A saved model, whose settings fill those left out."`
	BaseURL *string `json:"base_url,omitzero" jsonschema:"maxLength=2000"`
	APIKey  *string `json:"api_key,omitzero" jsonschema:"maxLength=8000" doc:"The saved key is sent only to the host that it was saved for."`
}

func (in Settings) open(
	ctx context.Context,
	s *Service,
	r *op.Request,
	changes agent.SaveModel,
) (m model.AIModel, _ chatmodel.Endpoint, err error) {
	m = agent.NewModel()
	if in.ModelID != "" {
		m, err = db.Get(
			ctx,
			s.store,
			func(tx *db.Tx) (model.AIModel, error) { return tx.AIModel(r.Namespace(), in.ModelID) },
		)
	}
	if err == nil {
		changes.BaseURL = in.BaseURL
		changes.APIKey = in.APIKey
		err = changes.AssignTo(&m, s.store.Vault())
	}
	if err != nil {
		return m, chatmodel.Endpoint{}, err
	}
	endpoint, err := s.endpoint(&m)
	return m, endpoint, err
}

type TestModel struct {
	Settings
	Model       *string  `json:"model,omitzero" jsonschema:"maxLength=200"`
	Purpose     string   `json:"purpose,omitzero" jsonschema:"maxLength=50" doc:"With embedding, a vector is asked for."`
	InputPrice  *float64 `json:"input_price,omitzero" jsonschema:"minimum=0,maximum=1000000"`
	OutputPrice *float64 `json:"output_price,omitzero" jsonschema:"minimum=0,maximum=1000000"`
	agent.ModelParameters
}

type Tested struct {
	Millis int64 `json:"millis"`
	// Refused names the parameters that the endpoint did not take, and answered without.
	Refused []string `json:"refused,omitempty"`
}

func (TestModel) Spec() op.Spec {
	return op.Spec{
		Name: "chat_test_model", Scope: model.Admin, Effect: op.Adds,
		Description: "Ask a model for a few tokens or a vector, to check its address, key and name. It counts as usage.",
	}
}

func (in TestModel) Run(ctx context.Context, s *Service, r *op.Request) (Tested, error) {
	changes := agent.SaveModel{
		Model: in.Model, InputPrice: in.InputPrice, OutputPrice: in.OutputPrice, ModelParameters: in.ModelParameters,
	}
	if in.Purpose != "" {
		changes.Purpose = &in.Purpose
	}
	m, endpoint, err := in.open(ctx, s, r, changes)
	if err != nil {
		return Tested{}, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, probeTimeout, errProbeLate)
	defer cancel()
	start := time.Now()
	answer, failure := probe(limited, endpoint, &m)
	tested := Tested{time.Since(start).Milliseconds(), answer.Refused}
	if answer.Accepted {
		err = r.Write(
			context.WithoutCancel(ctx),
			func(tx *db.Tx) (string, error) {
				return m.Model, tx.RecordUsage(r.Namespace(), r.Caller.UserID, usageOf(&m, answer))
			},
		)
	}
	if failure != nil {
		return Tested{}, model.NewError(model.BackendError, "", model.PhraseOf(failure))
	}
	return tested, err
}

func probe(ctx context.Context, endpoint chatmodel.Endpoint, m *model.AIModel) (*chatmodel.Answer, error) {
	if m.Purpose == model.PurposeEmbedding {
		embedded, err := endpoint.Embed(ctx, m.Model, []string{"hello"})
		answer := &chatmodel.Answer{Accepted: err == nil}
		if embedded.Tokens > 0 {
			answer.Usage = &chatmodel.Usage{Input: embedded.Tokens}
		}
		return answer, err
	}
	request := chatmodel.RequestFor(m)
	request.MaxTokens = probeTokens
	request.Messages = []chatmodel.Message{{Role: model.FromUser, Content: "Say OK."}}
	return endpoint.Complete(ctx, request, func(*chatmodel.Answer) {})
}

type ListEndpointModels struct{ Settings }

type EndpointModels struct {
	Models []string `json:"models"`
}

func (ListEndpointModels) Spec() op.Spec {
	return op.Spec{
		Name:        "chat_list_endpoint_models",
		Scope:       model.Admin,
		Effect:      op.Reads,
		Description: "List the models that an OpenAI-compatible endpoint offers.",
	}
}

func (in ListEndpointModels) Run(ctx context.Context, s *Service, r *op.Request) (EndpointModels, error) {
	_, endpoint, err := in.open(ctx, s, r, agent.SaveModel{Model: new("any")})
	if err != nil {
		return EndpointModels{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, errProbeLate)
	defer cancel()
	names, err := endpoint.Models(ctx)
	if err != nil {
		return EndpointModels{}, model.NewError(model.BackendError, "", model.PhraseOf(err))
	}
	return EndpointModels{names}, nil
}
