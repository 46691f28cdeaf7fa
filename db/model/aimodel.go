package model

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// PurposeChat is the purpose of the models that write replies.
const PurposeChat = "chat"

// AIModel is a model at an OpenAI-compatible endpoint.
type AIModel struct {
	Record
	Name     string `json:"name"`
	Provider string `json:"provider"`
	// Model is the endpoint's own name for it.
	Model   string `json:"model"`
	Purpose string `json:"purpose"`
	Enabled bool   `json:"enabled"`
	BaseURL string `json:"base_url"`
	// SealedURL holds what the masks in BaseURL stand for.
	SealedURL []byte `json:"-"`
	// APIKey is sealed by the vault.
	APIKey Sealed `json:"api_key"`
	// Temperature is left to the endpoint when nil, and MaxTokens when zero.
	Temperature *float64 `json:"temperature"`
	MaxTokens   int      `json:"max_tokens"`
	// ContextSize is the tokens that a prompt and its reply may take together, or zero if that is not known.
	ContextSize int `json:"context_size,omitzero"`
	// ExtraBody is an object whose members are added to each request for a reply.
	ExtraBody jsontext.Value `json:"extra_body,omitzero"`
	// Priority: the lower wins.
	Priority int `json:"priority"`
	// The prices are for 1,000 tokens.
	InputPrice  float64 `json:"input_price"`
	OutputPrice float64 `json:"output_price"`
}

// Cost prices a number of tokens.
func (m *AIModel) Cost(inputTokens, outputTokens int64) float64 {
	return (float64(inputTokens)*m.InputPrice + float64(outputTokens)*m.OutputPrice) / 1000
}

// Sealed is an encrypted secret. It is written as the mask, or as nothing when there is none.
type Sealed []byte

func (s Sealed) String() string {
	if len(s) == 0 {
		return ""
	}
	return Masked
}

// MarshalText implements encoding.TextMarshaler.
func (s Sealed) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Usage is what some requests to a model consumed.
type Usage struct {
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	// TotalTokens is set on reading.
	TotalTokens int64 `json:"total_tokens"`
	Requests    int64 `json:"requests"`
	// UnknownRequests are those of Requests for which no tokens were reported.
	UnknownRequests int64   `json:"unknown_requests"`
	Cost            float64 `json:"cost"`
}

// Add adds more to u.
func (u *Usage) Add(more Usage) {
	u.InputTokens += more.InputTokens
	u.OutputTokens += more.OutputTokens
	u.TotalTokens += more.TotalTokens
	u.Requests += more.Requests
	u.UnknownRequests += more.UnknownRequests
	u.Cost += more.Cost
}

// DailyUsage is one model's usage on one day.
type DailyUsage struct {
	Model string `json:"model_name"`
	// Day is a date in UTC, as Time.Day writes it.
	Day string `json:"day"`
	Usage
}

// Day is the date in UTC, such as 2030-01-31.
func (t Time) Day() string { return t.Std().Format(time.DateOnly) }

// UsageFilter narrows usage by the fields that are set. Both days are included.
type UsageFilter struct {
	Model, FirstDay, LastDay string
	// UserID, unless nil, keeps one person's usage, or when empty that of nobody.
	UserID *string
}
