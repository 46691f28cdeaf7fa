package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// maxResult, in characters, keeps one result from filling the model's context.
const maxResult = 16_000

// lineBreaks is room for what resultText puts between the items of a result.
const lineBreaks = 1000

// toolbox is the tools that a model may call. The zero one has none.
type toolbox struct {
	person  *op.Caller
	server  *catalog.Trial
	offered []chatmodel.Tool
	// byFunction is keyed by the names that the model knows.
	byFunction map[string]op.Bound
}

// openTools gives the enabled tools of a server's live release. They have at most an editor's
// rights, because every viewer can read the results, and those of admin tools can hold keys.
func (s *Service) openTools(ctx context.Context, person *op.Caller, server string) (_ *toolbox, err error) {
	box := &toolbox{person: person, byFunction: map[string]op.Bound{}}
	if server == "" {
		return box, nil
	}
	caller := *person
	caller.Scopes = slices.DeleteFunc(
		slices.Clone(model.Editor.Scopes()),
		func(scope model.Scope) bool { return !person.Scopes.Allow(scope) },
	)
	box.server, err = s.catalog.Trial(ctx, &caller, server, false)
	if err != nil {
		return nil, err
	}
	for _, info := range box.server.Infos() {
		tool, _ := box.server.Tool(info.Name)
		writesChats := info.Origin.Source == op.BuiltinSource && !info.ReadOnly() &&
			strings.HasPrefix(info.Origin.Name, "chat_")
		if tool.Disabled || !caller.May(info) || writesChats || info.ForAppsAlone() {
			continue
		}
		schema := info.Schema.Listed()
		if info.GuardArgument() != "" { // The person's approval takes its place.
			schema = wire.WithMember(
				schema,
				"properties",
				wire.WithMember(wire.Member(schema, "properties"), info.GuardArgument(), nil),
			)
		}
		offer := chatmodel.NewTool(info.Name, info.Description, schema)
		box.offered = append(box.offered, offer)
		box.byFunction[offer.Function.Name] = tool
	}
	if len(box.offered) > chatmodel.MaxTools {
		return nil, model.Errorf(
			model.InvalidInput,
			"chat.too_many_tools",
			"the server has %d tools, and a model takes at most %d; choose a smaller one",
			len(box.offered),
			chatmodel.MaxTools,
		)
	}
	return box, nil
}

// nameOf is the tool behind a function's name, or that name if there is none.
func (b *toolbox) nameOf(function string) string {
	if tool, ok := b.byFunction[function]; ok {
		return tool.Info().Name
	}
	return model.Preview(function, 128)
}

// useTools makes the last step's calls in order, up to one that a person must approve.
func (w *writer) useTools(ctx context.Context) (asking bool, err error) {
	for use := w.turn.Reply.NextUse(); use != nil; use = w.turn.Reply.NextUse() {
		mark := func(state model.UseState, result string) {
			w.change(func(*model.Reply) {
				use.State = state
				use.Result = result
			})
		}
		// A reply can take minutes, in which a switch or a new release must take effect.
		w.tools, err = w.openTools(ctx, w.tools.person, w.turn.Reply.Server)
		if err != nil {
			return false, err
		}
		tool, found := w.tools.byFunction[chatmodel.FunctionName(use.Tool)]
		arguments := jsontext.Value(use.Arguments)
		switch {
		case !found:
			mark(model.UseFailed, fmt.Sprintf("There is no tool %q.", use.Tool))
		case !arguments.IsValid() || arguments.Kind() != '{':
			mark(model.UseFailed, "The arguments are not a valid JSON object.")
		case use.State != model.UseApproved && w.tools.server.UsesOwnCredential(ctx, tool):
			// The chat is open to every viewer, and anybody who can write in it can ask for the call.
			w.change(func(*model.Reply) { use.OwnCredential = true })
			mark(model.UseAsking, "")
			return true, nil
		case (!tool.Info().ReadOnly() || tool.Info().Confirm) && use.State != model.UseApproved:
			mark(model.UseAsking, "")
			return true, nil
		default:
			// Stored first, so that every call is on record and none is made after a stop on another node.
			mark(model.UseRunning, "")
			err := w.commit(model.ReplyWriting)
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				mark(model.UseQueued, "")
				return false, err
			}
			attempt := w.tools.server.Call(ctx, tool, arguments)
			switch attempt.Outcome {
			case model.OutcomeOK:
				// A page within the server's budget is not cut again, or its end would be out of reach.
				mark(model.UseDone, resultText(attempt.Result, max(maxResult, w.tools.server.ResultBudget+lineBreaks)))
			case model.Cancelled: // Nobody knows whether it ran.
			default:
				mark(model.UseFailed, resultText(attempt.Result, maxResult))
			}
		}
	}
	return false, ctx.Err()
}

// resultText is a CallToolResult as a model can read it.
func resultText(result jsontext.Value, limit int) string {
	var parsed struct {
		Content []struct {
			Type     string `json:"type"`
			Text     string `json:"text"`
			URI      string `json:"uri"`
			Resource struct {
				Text string `json:"text"`
			} `json:"resource"`
		} `json:"content"`
	}
	var parts []string
	_ = json.Unmarshal(
		result,
		&parsed,
		jsontext.AllowInvalidUTF8(true),
	) // A result of another shape is passed on whole.
	for _, item := range parsed.Content {
		if item.Type == "text" {
			parts = append(parts, item.Text)
		} else {
			parts = append(parts, cmp.Or(item.Resource.Text, item.URI, "("+item.Type+" content, not shown)"))
		}
	}
	text := strings.Join(parts, "\n")
	if len(parts) == 0 {
		text = strings.ToValidUTF8(string(result), "\uFFFD")
	}
	head := model.Head(text, limit)
	if len(head) < len(text) {
		return head + fmt.Sprintf("\n(Cut at %d characters. Ask for less.)", limit)
	}
	return text
}
