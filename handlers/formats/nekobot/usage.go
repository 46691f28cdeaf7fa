package nekobot

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// UsageDay is the day that imported totals are booked on, since the files do not say when each model was used.
const UsageDay = "1970-01-01"

func (d *Data) readUsage(file string, root *loose.Object) {
	byModel := root
	current := root.Has("history") || root.Raw("models").Kind() == '{'
	if current {
		byModel = root.Object("models")
		for _, name := range []string{"history", "records", "sessions", "users"} {
			if len(root.Raw(name)) > len("[]") {
				d.Omitted = append(d.Omitted, Omission{file, "usage", name, model.Phrasef("nekobot.totals_only",
					"only the totals for each model are imported")})
			}
		}
	}
	// Versions that keep no records count the question and the answer.
	messagesPerRequest := 2
	if root.Raw("records").Kind() == '[' {
		messagesPerRequest = 1
	}
	for _, name := range byModel.Names() {
		fields := loose.Parse(byModel.Raw(name))
		if len(fields.Names()) == 0 ||
			slices.ContainsFunc(d.Usage, func(u Item[model.DailyUsage]) bool { return u.Value.Model == name }) {
			d.Omitted = append(d.Omitted, Omission{file, "usage", name, model.Phrasef("nekobot.not_totals",
				"not a model's totals, or a second copy of them")})
			continue
		}
		usage := model.Usage{
			InputTokens:  int64(fields.Int(0, "input_tokens", "input")),
			OutputTokens: int64(fields.Int(0, "output_tokens", "output")),
			Requests:     int64(fields.Int(fields.Int(0, "message_count")/messagesPerRequest, "requests")),
			Cost:         fields.Float(0, "cost"),
		}
		usage.TotalTokens = usage.InputTokens + usage.OutputTokens
		d.Usage = append(d.Usage, Item[model.DailyUsage]{Value: model.DailyUsage{
			Model: name, Day: UsageDay, Usage: usage,
		}, File: file, Notes: fields.Notes()})
	}
}
