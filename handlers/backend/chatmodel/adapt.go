package chatmodel

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// remedies answer a refusal that matches their complaint. Each reports whether it changed the request.
var remedies = []struct {
	complaint *regexp.Regexp
	apply     func(*requestBody) bool
}{
	{regexp.MustCompile(`(?s)not supported.*max_completion_tokens`), (*requestBody).renameMaxTokens},
	{regexp.MustCompile(`tools with reasoning_effort`), (*requestBody).turnReasoningOff},
	{regexp.MustCompile(`reasoning_content`), (*requestBody).fillReasoning},
	{regexp.MustCompile(`(?i)missing a thought[_ ]signature`), (*requestBody).fillSignatures},
	{regexp.MustCompile(`reasoning_content|reasoning_details|extra_content`), (*requestBody).dropEchoes},
	{regexp.MustCompile(`(?i)system role not supported`), (*requestBody).foldSystemPrompt},
	{regexp.MustCompile(`(?i)tool call id.*length (of )?9`), (*requestBody).shortenCallIDs},
}

// adapt changes what the endpoint refused, and reports whether the request is worth sending again.
func (b *requestBody) adapt(refusal *Error) bool {
	isInvalid := refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity
	if !isInvalid || refusal.Overflow() {
		return false
	}
	for i, remedy := range remedies {
		if remedy.complaint.MatchString(refusal.Reason.Text) && b.apply(change{remedy: i}) {
			return true
		}
	}
	for name := range wire.Members(b.Parameters) {
		if refusal.blames(name) && b.apply(change{without: name}) {
			return true
		}
	}
	return false
}

// change leaves out a parameter or, if it names none, is the remedy at that place.
type change struct {
	without string
	remedy  int
}

// apply makes a change once, and reports whether the request differs for it.
func (b *requestBody) apply(c change) bool {
	switch {
	case slices.Contains(b.changes, c):
		return false
	case c.without != "":
		b.overrule(c.without, nil)
	case !remedies[c.remedy].apply(b):
		return false
	}
	b.changes = append(b.changes, c)
	return true
}

// blames reports whether a refusal names a parameter. A name that is also a word, such as "provider" or "user", counts
// only where it is marked as a name.
func (e *Error) blames(parameter string) bool {
	name := regexp.QuoteMeta(parameter)
	pattern := "[\"'`]" + name + "[\"'`]|(supplied|argument|parameter|field|property|参数|字段)[:：]? ?" + name +
		`\b|\b` + name + `(: Extra inputs| is (not |un)supported| ?(参数|字段))`
	if parameter == "temperature" || strings.Contains(parameter, "_") {
		pattern = `(?i)\b` + name + `\b`
	}
	named, _ := regexp.MatchString(pattern, e.Reason.Text) // A name that cannot be a pattern is not named.
	return named || (e.parameter != "" && e.parameter == parameter)
}

// overrule replaces a parameter, or with nil removes it.
func (b *requestBody) overrule(name string, value jsontext.Value) {
	wasSet := name != "stream_options" && wire.Member(b.Parameters, name) != nil
	if wasSet && !slices.Contains(b.refused, name) {
		b.refused = append(b.refused, name)
	}
	b.Parameters = wire.WithMember(b.Parameters, name, value)
}

// renameMaxTokens is for OpenAI's reasoning models.
func (b *requestBody) renameMaxTokens() bool {
	limit := wire.Member(b.Parameters, "max_tokens")
	if limit == nil {
		return false
	}
	b.Parameters = wire.WithMember(b.Parameters, "max_tokens", nil)
	b.Parameters = wire.WithMember(b.Parameters, "max_completion_tokens", limit)
	return true
}

// turnReasoningOff is for OpenAI's models that take tools only then.
func (b *requestBody) turnReasoningOff() bool {
	b.overrule("reasoning_effort", wire.Quote("none"))
	return true
}

// fillReasoning is for DeepSeek, which wants the member even where nothing was thought, or another model wrote.
func (b *requestBody) fillReasoning() (changed bool) {
	for i, m := range b.Messages {
		if m.Role == model.FromAssistant && m.Reasoning == "" {
			b.Messages[i].Opaque = wire.WithMember(m.Opaque, "reasoning_content", jsontext.Value(`""`))
			changed = true
		}
	}
	return changed
}

// fillSignatures gives the calls of other models the signature that Gemini sets aside for them.
func (b *requestBody) fillSignatures() (changed bool) {
	const foreign = `{"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}}`
	for i, m := range b.Messages {
		if len(m.Calls) > 0 && m.Calls[0].Opaque == nil {
			b.Messages[i].Calls = slices.Clone(m.Calls)
			b.Messages[i].Calls[0].Opaque = jsontext.Value(foreign)
			changed = true
		}
	}
	return changed
}

// dropEchoes is for an endpoint that does not take back what it wrote.
func (b *requestBody) dropEchoes() (changed bool) {
	for i, m := range b.Messages {
		changed = changed || m.Reasoning != "" || m.Opaque != nil
		m.Reasoning = ""
		m.Opaque = nil
		m.Calls = slices.Clone(m.Calls)
		for j, call := range m.Calls {
			changed = changed || call.Opaque != nil
			m.Calls[j].Opaque = nil
		}
		b.Messages[i] = m
	}
	return changed
}

// shortenCallIDs gives the calls of other models the nine letters and digits that Mistral takes.
func (b *requestBody) shortenCallIDs() bool {
	short := func(id string) string { return fmt.Sprintf("c%08x", crc32.ChecksumIEEE([]byte(id))) }
	for i, m := range b.Messages {
		if m.CallID != "" {
			m.CallID = short(m.CallID)
		}
		m.Calls = slices.Clone(m.Calls)
		for j, call := range m.Calls {
			m.Calls[j].ID = short(call.ID)
		}
		b.Messages[i] = m
	}
	return true
}

// foldSystemPrompt makes it the start of the user's first message, for the templates of early Gemma models.
func (b *requestBody) foldSystemPrompt() bool {
	if b.Messages[0].Role != model.FromSystem {
		return false
	}
	b.Messages[1].Content = b.Messages[0].Content + "\n\n" + b.Messages[1].Content
	b.Messages = b.Messages[1:]
	return true
}
