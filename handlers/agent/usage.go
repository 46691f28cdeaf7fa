package agent

import (
	"cmp"
	"context"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

type GetTokenUsage struct {
	ModelName string `json:"model_name,omitzero" doc:"One model, such as gpt-4o; all when empty."`
	FirstDay  string `json:"first_day,omitzero" doc:"A date in UTC, such as 2030-01-31."`
	LastDay   string `json:"last_day,omitzero" doc:"A date in UTC, itself included."`
	User      string `json:"user,omitzero" doc:"Only this person's, by name or id. Another's needs the registry.read scope."`
	ByDay     bool   `json:"by_day,omitzero" doc:"Also list each model's usage on each day."`
}

// TokenUsage has ModelName and Usage when one model was asked for, and otherwise Total and ByModel.
type TokenUsage struct {
	ModelName string                 `json:"model_name,omitzero"`
	Usage     *model.Usage           `json:"usage,omitzero"`
	Total     *model.Usage           `json:"total,omitzero"`
	ByModel   map[string]model.Usage `json:"by_model,omitzero"`
	Days      []model.DailyUsage     `json:"days,omitzero"`
}

func (GetTokenUsage) Spec() op.Spec {
	return reads("web_get_token_usage", "Get tokens, requests and cost, for one model or for all.")
}

func (in GetTokenUsage) Run(ctx context.Context, _ *Service, r *op.Request) (TokenUsage, error) {
	if err := checkDay("first_day", in.FirstDay); err != nil {
		return TokenUsage{}, err
	}
	if err := checkDay("last_day", in.LastDay); err != nil {
		return TokenUsage{}, err
	}
	userID, err := in.userID(ctx, r)
	if err != nil {
		return TokenUsage{}, err
	}
	days, err := op.Get(ctx, r, func(tx *db.Tx) ([]model.DailyUsage, error) {
		return tx.Usage(r.Namespace(), model.UsageFilter{
			Model: in.ModelName, FirstDay: in.FirstDay, LastDay: in.LastDay, UserID: userID,
		})
	})
	out := TokenUsage{Total: new(model.Usage), ByModel: map[string]model.Usage{}}
	for _, day := range days {
		sum := out.ByModel[day.Model]
		sum.Add(day.Usage)
		out.ByModel[day.Model] = sum
		out.Total.Add(day.Usage)
	}
	if in.ModelName != "" {
		out = TokenUsage{ModelName: in.ModelName, Usage: out.Total}
	}
	if in.ByDay {
		out.Days = append([]model.DailyUsage{}, days...)
	}
	return out, err
}

// userID is nil for everybody's usage. Who did what is otherwise in the logs, and needs their scope.
func (in GetTokenUsage) userID(ctx context.Context, r *op.Request) (*string, error) {
	if in.User == "" {
		return nil, nil
	}
	id, err := r.FindUserID(ctx, in.User)
	itself := err == nil && id == r.Caller.UserID
	if !itself && !r.Caller.Scopes.Allow(model.RegistryRead) {
		return nil, model.Errorf(model.PermissionDenied, "agent.usage_of_another",
			"another person's usage needs the registry.read scope")
	}
	return &id, err
}

func checkDay(field, day string) error {
	if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
		return model.Invalid(field, "agent.date", "should be a date such as 2030-01-31")
	}
	return nil
}

type RecordTokenUsage struct {
	ModelName    string   `json:"model_name" jsonschema:"required,minLength=1,maxLength=200" doc:"Such as gpt-4o. It need not be configured here."`
	InputTokens  *int64   `json:"input_tokens,omitzero" jsonschema:"minimum=0,maximum=100000000000" doc:"Leave out both counts when they are unknown."`
	OutputTokens *int64   `json:"output_tokens,omitzero" jsonschema:"minimum=0,maximum=100000000000"`
	Requests     int64    `json:"requests,omitzero" jsonschema:"minimum=1,maximum=1000000000,default=1"`
	Cost         *float64 `json:"cost,omitzero" jsonschema:"minimum=0,maximum=1000000000" doc:"From the configured model's prices when left out."`
	Day          string   `json:"day,omitzero" doc:"A date in UTC; today when left out."`
}

// UsageRecorded is what was added.
type UsageRecorded struct{ model.DailyUsage }

func (RecordTokenUsage) Spec() op.Spec {
	return writes(op.Adds, "web_record_token_usage", "Add what your own model calls consumed to the usage statistics.")
}

func (in RecordTokenUsage) Run(ctx context.Context, _ *Service, r *op.Request) (UsageRecorded, error) {
	if err := filled("model_name", in.ModelName); err != nil {
		return UsageRecorded{}, err
	}
	if err := checkDay("day", in.Day); err != nil {
		return UsageRecorded{}, err
	}
	used := model.DailyUsage{
		Model: in.ModelName, Day: cmp.Or(in.Day, model.Now().Day()), Usage: model.Usage{Requests: in.Requests},
	}
	op.Assign(&used.InputTokens, in.InputTokens)
	op.Assign(&used.OutputTokens, in.OutputTokens)
	used.TotalTokens = used.InputTokens + used.OutputTokens
	if in.InputTokens == nil && in.OutputTokens == nil {
		used.UnknownRequests = in.Requests
	}
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		priced, err := tx.PricedModel(r.Namespace(), in.ModelName)
		if err != nil {
			return "", err
		}
		used.Cost = priced.Cost(used.InputTokens, used.OutputTokens)
		op.Assign(&used.Cost, in.Cost)
		return in.ModelName, tx.RecordUsage(r.Namespace(), r.Caller.UserID, used)
	})
	return UsageRecorded{used}, err
}
