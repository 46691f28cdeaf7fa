package nekobot

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// Model is a model with its API key in clear.
type Model struct {
	model.AIModel
	Key string
}

var secretName = regexp.MustCompile(`(?i)key|secret|passw|token$|auth|header|cookie|proxy`)

func readModel(r *record) (m Model) {
	m.Model = r.Text("model")
	m.Provider = r.Text("provider", "provider_type")
	m.Purpose = cmp.Or(r.Text("purpose"), model.PurposeChat)
	m.Name = cmp.Or(r.Text("name"), m.Model, r.id)
	m.BaseURL = r.Text("base_url")
	m.Enabled = r.Bool(true, "enabled")
	m.Temperature = r.Float(0.7, "temperature")
	m.MaxTokens = r.Int(2000, "max_tokens")
	m.Priority = r.Int(0, "priority")
	m.InputPrice = r.Float(0, "input_price")
	m.OutputPrice = r.Float(0, "output_price")
	m.Key = strings.TrimSpace(r.Text("api_key"))
	if m.Key == model.Masked {
		r.Note("nekobot.key_masked", "its API key is masked, and must be entered again")
		m.Key = ""
	}
	if address, err := url.Parse(m.BaseURL); err == nil &&
		(address.User != nil || secretName.MatchString(address.RawQuery)) {
		address.User = nil
		address.RawQuery = ""
		m.BaseURL = address.String()
		r.Note("nekobot.url_credential",
			"the credential in its base_url is not kept, since every reader would see it; enter it as the API key")
	}
	// Extra is stored in clear, so it keeps neither a secret nor a structure that may hold one.
	left := slices.DeleteFunc(r.Names(), func(name string) bool {
		_, scalar := loose.Scalar(r.Raw(name))
		return scalar && !secretName.MatchString(name)
	})
	for _, name := range left {
		if name != "api_key" && len(r.Raw(name)) > len(`""`) {
			r.Note("nekobot.field_dropped", "%s is not kept", name)
		}
	}
	m.Record = r.base(append(left, "base_url")...)
	return m
}

// putActiveFirst makes the models that were chosen by hand win here, where only priority decides.
func putActiveFirst(models []Item[Model], file *loose.Object) {
	byPurpose := file.Object("active_models_by_purpose")
	for i := range models {
		active := &models[i]
		chosen := cmp.Or(byPurpose.Text(active.Value.Purpose), file.Text("active_model_id"))
		if loose.ID(chosen) != active.Value.ID {
			continue
		}
		for j := range models {
			rival := &models[j].Value
			if j != i && rival.Enabled && rival.Purpose == active.Value.Purpose &&
				rival.Priority <= active.Value.Priority {
				active.Value.Priority = rival.Priority - 1
				active.Digest = loose.Digest(active.Digest, rival.ID)
			}
		}
	}
}

// UsageDay is the day that imported totals are booked on, since the files do not say when each model was used.
const UsageDay = "1970-01-01"

func (d *Data) readUsage(file string, root *loose.Object) {
	byModel := root
	current := root.Has("history") || root.Raw("models").Kind() == '{'
	if current {
		byModel = root.Object("models")
		for _, name := range []string{"history", "sessions", "users"} {
			if len(root.Raw(name)) > len("[]") {
				d.Omitted = append(d.Omitted, Omission{file, "usage", name, model.Phrasef("nekobot.totals_only",
					"only the totals for each model are imported")})
			}
		}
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
			// A request adds two messages: the question and the answer.
			Requests: int64(fields.Int(fields.Int(0, "message_count")/2, "requests")), Cost: fields.Float(0, "cost"),
		}
		usage.TotalTokens = usage.InputTokens + usage.OutputTokens
		d.Usage = append(d.Usage, Item[model.DailyUsage]{Value: model.DailyUsage{
			Model: name, Day: UsageDay, Usage: usage,
		}, File: file, Notes: fields.Notes()})
	}
}
