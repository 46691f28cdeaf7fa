package agent

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

const (
	maxExtraBody = 16 << 10
	// minContextSize catches a size that was typed in thousands.
	minContextSize = 256
)

// ownBodyFields are written by Catflap, or have a setting of their own.
var ownBodyFields = []string{"model", "messages", "tools", "stream", "temperature", "max_tokens"}

// ModelParameters shape the requests to a chat model. None is sent unless it is set.
type ModelParameters struct {
	Temperature      *float64       `json:"temperature,omitzero" jsonschema:"minimum=0,maximum=2" doc:"Left to the endpoint at first."`
	UnsetTemperature bool           `json:"unset_temperature,omitzero" doc:"Leave the temperature to the endpoint again."`
	MaxTokens        *int           `json:"max_tokens,omitzero" jsonschema:"minimum=0" doc:"The longest reply; 0 (at first) leaves it to the endpoint."`
	ContextSize      *int           `json:"context_size,omitzero" jsonschema:"minimum=0,maximum=100000000" doc:"The tokens that prompt and reply must fit in; 0 (at first) if unknown."`
	ExtraBody        jsontext.Value `json:"extra_body,omitzero" doc:"An object whose fields are added to each request, such as top_p; {} for none."`
}

func (in ModelParameters) assignParameters(m *model.AIModel) error {
	former := *m
	switch {
	case in.UnsetTemperature && in.Temperature != nil:
		return model.Invalid("unset_temperature", "agent.model_unset_both", "cannot be given with temperature")
	case in.UnsetTemperature || in.Temperature != nil:
		m.Temperature = in.Temperature
	}
	op.Assign(&m.MaxTokens, in.MaxTokens)
	op.Assign(&m.ContextSize, in.ContextSize)
	if len(in.ExtraBody) > 0 {
		extra, err := checkedExtraBody(in.ExtraBody)
		if err != nil {
			return err
		}
		m.ExtraBody = extra
	}
	changed := changedParameter(&former, m)
	switch {
	case changed != "" && m.Purpose != model.PurposeChat:
		return model.Invalid(changed, "agent.model_chat_only", "is only for a chat model; leave it out")
	case m.ContextSize > 0 && m.ContextSize < minContextSize:
		return model.Invalid("context_size", "agent.model_context_small",
			"should be at least %d tokens, or 0 if unknown", minContextSize)
	case m.ContextSize > 0 && m.MaxTokens >= m.ContextSize:
		return model.Invalid("max_tokens", "agent.model_no_room",
			"leaves no room for a prompt in a context of %d tokens", m.ContextSize)
	}
	return nil
}

// changedParameter names a parameter that was given a new value. What 0.1.0 stored for any model may stay.
func changedParameter(former, m *model.AIModel) string {
	switch {
	case m.Temperature != nil && (former.Temperature == nil || *former.Temperature != *m.Temperature):
		return "temperature"
	case m.MaxTokens != 0 && m.MaxTokens != former.MaxTokens:
		return "max_tokens"
	case m.ContextSize != 0 && m.ContextSize != former.ContextSize:
		return "context_size"
	case m.ExtraBody != nil && !slices.Equal(m.ExtraBody, former.ExtraBody):
		return "extra_body"
	}
	return ""
}

// checkedExtraBody returns what is to be stored, which for an empty object is nothing.
func checkedExtraBody(given jsontext.Value) (stored jsontext.Value, err error) {
	if given.Kind() != '{' || len(given) > maxExtraBody {
		return nil, model.Invalid("extra_body", "agent.model_extra_object",
			"should be a JSON object of at most %d KiB", maxExtraBody>>10)
	}
	for name, value := range gjson.ParseBytes(given).ForEach {
		if slices.Contains(ownBodyFields, name.Str) {
			return nil, model.Invalid("extra_body", "agent.model_extra_own",
				"cannot hold %q, which Catflap sets itself", name.Str)
		}
		if value.Type == gjson.String && secret.IsParameter(name.Str) {
			return nil, model.Invalid("extra_body", "agent.model_extra_secret",
				"is stored in clear, so it cannot hold %q; put the key in api_key", name.Str)
		}
		stored = given
	}
	return stored, nil
}
