package chatmodel

import (
	"strings"

	"github.com/catflap/catflap/db/model"
)

// The ways for an answer to end short of an error, by OpenAI's names for them.
const (
	FinishLength   = "length"
	FinishFiltered = "content_filter"
)

// settleFinish gives other providers' finish reasons OpenAI's names. One that is not known to mean a whole answer,
// such as DeepSeek's insufficient_system_resource, is an error.
func (a *Answer) settleFinish() error {
	switch strings.ToLower(a.Finish) {
	case "", "stop", "tool_calls", "function_call", "end_turn", "stop_sequence", "tool_use", "eos", "eos_token",
		"complete", "normal":
	case FinishLength, "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded":
		a.Finish = FinishLength
	case FinishFiltered, "safety", "sensitive", "refusal", "recitation", "prohibited_content", "blocklist":
		a.Finish = FinishFiltered
	default:
		return model.Problemf("chatmodel.unknown_finish", "the endpoint ended the reply with the reason %q", a.Finish)
	}
	return nil
}
