package web

import (
	"context"
	"slices"
	"strconv"

	"github.com/catflap/catflap/db/model"
)

// LogFilterNames are the parameters of a URL that narrow a log.
var LogFilterNames = []string{
	"server",
	"tool",
	"outcome",
	"kind",
	"operation",
	"subject",
	"actor",
	"user",
	"door",
	"period",
	"since",
	"until",
}

var (
	callOutcomes = []model.Code{
		model.OutcomeOK, model.AnyFailure, model.OutcomeToolError, model.BackendError, model.Timeout, model.Cancelled,
		model.InvalidInput, model.UnknownTool, model.PermissionDenied, model.ToolDisabled, model.ConfirmationRequired,
		model.ConnectionRequired, model.RateLimited, model.NotFound, model.Conflict, model.SaveFailed, model.InternalError,
	}
	logDoors = []model.Door{
		model.DoorHTTP,
		model.DoorSSE,
		model.DoorStdio,
		model.DoorConsole,
		model.DoorCLI,
		model.DoorAPI,
		model.DoorSystem,
	}
)

// LogView is what the call log and the audit trail both show around their rows.
type LogView struct {
	Filter  *Form
	Servers []Choice
	model.Neighbours
	// Newest is the first row's id, and Seen what that was when a live log last looked.
	Newest, Seen int64
}

func (l *LogView) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return l.Filter.Get(name) != "" })
}

// live is only for the first page: the others do not change.
func (l *LogView) live() bool {
	return l.has("live") && !l.has("before", "after") && l.Filter.Error == nil
}

// logHere is Here for the first page of a log, in the namespace that is shown.
func logHere(ctx context.Context, pairs ...string) string {
	return Here(ctx, append([]string{"before", "", "after", ""}, pairs...)...)
}

func logExportPath(ctx context.Context, format string) string {
	path := PageOf(ctx).Path
	return path + "/export" + logHere(ctx, "format", format, "live", "")[len(path):]
}

func idText(id int64) string { return strconv.FormatInt(id, 10) }

func spanChoices(ctx context.Context) (choices []Choice) {
	for _, span := range CallSpans {
		choices = append(choices, Choices(ctx, "logs.span.", span.Name)...)
	}
	return withBlank(ctx, "logs.any_time", choices)
}

// callTone colours a call that failed differently from one that was refused.
func callTone(outcome model.Code) Tone {
	switch outcome {
	case model.OutcomeOK:
		return Good
	case model.Cancelled:
		return Neutral
	case model.OutcomeToolError, model.BackendError, model.Timeout, model.SaveFailed, model.InternalError:
		return Bad
	default:
		return Warn
	}
}

// callReplayPath is empty for a call that the user cannot make again in the playground.
func callReplayPath(ctx context.Context, call model.Call) string {
	if !call.IsToolCall() || call.Outcome == model.UnknownTool || !call.HasArguments || !May(ctx, model.ToolsCall) {
		return ""
	}
	return WithQuery("/playground", "server", call.Server, "tool", call.Tool, "replay", idText(call.ID))
}

// distinctOf lists what a page's rows hold in one column, to suggest for its filter.
func distinctOf[T any](rows []T, column func(T) string) (values []string) {
	for _, row := range rows {
		values = append(values, column(row))
	}
	slices.Sort(values)
	return slices.Compact(values)
}
