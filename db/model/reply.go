package model

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Turn is a message and, if a model wrote it here, how that went.
type Turn struct {
	Message
	Reply *Reply `json:"reply,omitzero"`
}

// Is reports whether the turn is a reply in one of the states.
func (t *Turn) Is(states ...ReplyState) bool {
	return t.Reply != nil && slices.Contains(states, t.Reply.State)
}

// ReplyState says where a reply stands. Past ReplyDone, each is a way to be cut short.
type ReplyState string

const (
	ReplyWriting ReplyState = "writing"
	// ReplyAsking waits for a person to decide on a call, and holds no process meanwhile.
	ReplyAsking      ReplyState = "asking"
	ReplyDone        ReplyState = "done"
	ReplyStopped     ReplyState = "stopped"
	ReplyFailed      ReplyState = "failed"
	ReplyInterrupted ReplyState = "interrupted"
	ReplyTooLong     ReplyState = "too_long"
	ReplyFiltered    ReplyState = "filtered"
	ReplyOutOfSteps  ReplyState = "out_of_steps"
)

// Reply is the record of a model's work on one message.
type Reply struct {
	State ReplyState `json:"state"`
	// Version rises with each change.
	Version int64 `json:"version"`
	// AliveAt is when its writer last stored it.
	AliveAt Time `json:"alive_at"`
	// Stopping asks the writer, on whichever node, to stop.
	Stopping bool `json:"stopping,omitzero"`
	// RetryAt is set while a rate limit is waited out.
	RetryAt Time `json:"retry_at,omitzero"`
	// Server is the unique key of the server whose tools the model may call.
	Server string `json:"server,omitzero"`
	// Replaces are the ids of earlier tries, oldest first. They go once this one is done.
	Replaces []string `json:"replaces,omitempty"`
	Steps    []Step   `json:"steps"`
	// Failures are those of each model that was tried, in order.
	Failures []Failure `json:"failures,omitempty"`
	Sources  []Source  `json:"sources"`
	// History is how many earlier messages the model was sent.
	History int `json:"history"`
	// HistoryCut is set when there were older ones, for which the model had no room.
	HistoryCut bool `json:"history_cut,omitzero"`
	// LeftOut are the first few sources for which it had no room, of LeftOutCount.
	LeftOut      []Source `json:"left_out,omitempty"`
	LeftOutCount int      `json:"left_out_count,omitzero"`
}

// Step is one request to a model.
type Step struct {
	Model string `json:"model"`
	// Text is what came before the step's calls. That of a step without calls is the message's content.
	Text      string `json:"text,omitzero"`
	Reasoning string `json:"reasoning,omitzero"`
	// EchoReasoning is set when the endpoint expects its reasoning back.
	EchoReasoning bool      `json:"echo_reasoning,omitzero"`
	Calls         []ToolUse `json:"calls,omitempty"`
	Usage         Usage     `json:"usage"`
	// Opaque holds the members of the answer that its endpoint expects back untouched.
	Opaque jsontext.Value `json:"opaque,omitzero"`
	// Refused names the model's settings that the endpoint did not take, and answered without.
	Refused []string `json:"refused,omitempty"`
}

// UseState says where a ToolUse stands. In a reply that has ended, one that is before UseRunning never ran.
type UseState string

const (
	UseQueued   UseState = "queued"
	UseAsking   UseState = "asking"
	UseApproved UseState = "approved"
	UseRunning  UseState = "running"
	UseDone     UseState = "done"
	UseFailed   UseState = "failed"
	UseDeclined UseState = "declined"
)

// ToolUse is a call that a model asked for.
type ToolUse struct {
	// ID is ours. ModelID is the endpoint's, which need not be unique.
	ID      string `json:"id"`
	ModelID string `json:"model_call_id"`
	Tool    string `json:"tool"`
	// Arguments are as the model wrote them, and so may not be JSON.
	Arguments string   `json:"arguments"`
	State     UseState `json:"state"`
	// OwnCredential is set for a call that is made with the connection of whoever approves it.
	OwnCredential bool   `json:"own_credential,omitzero"`
	DecidedBy     string `json:"decided_by,omitzero"`
	Result        string `json:"result,omitzero"`
	// Opaque holds the endpoint's own members of the call, such as Gemini's signature.
	Opaque jsontext.Value `json:"opaque,omitzero"`
}

// Failure is why a model gave no answer, or no whole one. Model is empty when none was to blame.
type Failure struct {
	Model  string `json:"model,omitzero"`
	Reason string `json:"reason"`
	// Phrase is Reason in a form that can be translated. Replies stored by 0.1.0 have none.
	Phrase Phrase `json:"phrase,omitzero"`
}

// Translatable implements Translatable.
func (f Failure) Translatable() Phrase {
	if f.Phrase.ID == "" {
		return Verbatim(f.Reason)
	}
	return f.Phrase
}

// Source is a piece of the prompt that a reply was written from.
type Source struct {
	Kind    string   `json:"kind"`
	ID      string   `json:"id"`
	BookID  string   `json:"book_id,omitzero"`
	Title   string   `json:"title"`
	Cause   string   `json:"cause"`
	Matched []string `json:"matched,omitempty"`
	Excerpt string   `json:"excerpt"`
	// Cut is set when only its start fitted.
	Cut bool `json:"cut,omitzero"`
}

// Clone returns a copy that later changes to the steps and failures leave alone.
func (r *Reply) Clone() *Reply {
	clone := *r
	clone.Steps = slices.Clone(r.Steps)
	clone.Failures = slices.Clone(r.Failures)
	for i := range clone.Steps {
		clone.Steps[i].Calls = slices.Clone(r.Steps[i].Calls)
	}
	return &clone
}

// Usage is that of all the steps.
func (r *Reply) Usage() (total Usage) {
	for _, step := range r.Steps {
		total.Add(step.Usage)
	}
	return total
}

// LastStep is nil until a model has been asked.
func (r *Reply) LastStep() *Step {
	if len(r.Steps) == 0 {
		return nil
	}
	return &r.Steps[len(r.Steps)-1]
}

// NextUse is the first call that has not been made or declined, or nil.
func (r *Reply) NextUse() *ToolUse {
	step := r.LastStep()
	if step != nil {
		for i, use := range step.Calls {
			if use.State == UseQueued || use.State == UseAsking || use.State == UseApproved {
				return &step.Calls[i]
			}
		}
	}
	return nil
}
