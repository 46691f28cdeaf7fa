package web

import (
	"context"
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
)

var plainWord = regexp.MustCompile(`^[a-z][a-z-]*(?:[ ,;]|$)`)

// opensWithOurWord reports whether a phrase may be shown with a capital. Names and quoted text keep their case.
func opensWithOurWord(ctx context.Context, phrase model.Phrase) bool {
	text := Translate(ctx, phrase)
	for _, param := range phrase.Params {
		if param.Text != "" && strings.HasPrefix(text, Translate(ctx, param)) {
			return opensWithOurWord(ctx, param)
		}
	}
	return phrase.ID != "" && plainWord.MatchString(text)
}

// optionLabels name the options of an import, whose refusal is shown with the result and not beside them.
var optionLabels = map[string]Msg{
	"server": "openapi.server", "baseUrl": "openapi.base_url", "prefix": "openapi.prefix",
	"timeout": "openapi.timeout", "include": "openapi.include", "exclude": "openapi.exclude",
	"credentials": "openapi.credentials", "connection": "connections.use", "headers": "openapi.headers",
	"plain": "route.plain", "forwardHeaders": "route.forward",
}

// withOptionLabels puts the label of an import's option in place of its name.
func withOptionLabels(ctx context.Context, refusal model.Phrase) model.Phrase {
	if refusal.ID == "imports.in_file" {
		problem := Translate(ctx, withOptionLabels(ctx, refusal.Params[1]))
		return labelledProblem(ctx, refusal.Params[0].Text, problem)
	}
	if refusal.ID != "model.at_field" {
		return refusal
	}
	option, part, _ := strings.Cut(strings.TrimPrefix(refusal.Params[0].Text, "openapi."), ".")
	label, known := optionLabels[option]
	if !known {
		return refusal
	}
	problem := model.NewError(model.InvalidInput, part, refusal.Params[1]).Translatable()
	return labelledProblem(ctx, T(ctx, label), Translate(ctx, problem))
}

func labelledProblem(ctx context.Context, label, problem string) model.Phrase {
	return model.Verbatim(T(ctx, "common.field_problem", "Label", label, "Problem", problem))
}
