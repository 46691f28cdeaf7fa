package web

import (
	"context"
	"net/url"
	"slices"

	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
)

func tagChoices(ctx context.Context, tags []openapi.Tag) (choices []Choice) {
	for _, tag := range tags {
		choices = append(choices, Choice{Value: tag.Name, Label: tag.Name + " (" + Number(ctx, tag.Operations) + ")"})
	}
	return choices
}

// baseURLOptions shows the document's address, and asks for one when that is not complete.
func baseURLOptions(address string) []Option {
	parsed, err := url.Parse(address)
	if err == nil && parsed.Host != "" {
		return []Option{Mono, Attr("placeholder", address)}
	}
	return []Option{Mono, Required, Attr("placeholder", "https://api.example.com"+address)}
}

// withoutUnchosen keeps what was left out on purpose from burying what was left out for a fault.
func withoutUnchosen(report *imports.Report) (*imports.Report, int) {
	rest := *report
	rest.Changes = slices.DeleteFunc(
		slices.Clone(report.Changes),
		func(c imports.Change) bool { return c.Reason == openapi.NotChosen },
	)
	unchosen := len(report.Changes) - len(rest.Changes)
	rest.Skipped -= unchosen
	return &rest, unchosen
}

// reportedServer is the unique key of the server that an import filled.
func reportedServer(report *imports.Report) string { return report.Changes[len(report.Changes)-1].Name }
