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

var (
	secretName = regexp.MustCompile(`(?i)key|secret|passw|token$|auth|header|cookie|proxy`)
	// The addresses and request bodies for speech may hold a key, and a voice sample is megabytes long.
	speechSetting = regexp.MustCompile(`^(?:tts|stt)_.*(?:url|template|audio)$`)
	otherProtocol = regexp.MustCompile(`(?i)anthropic|claude|gemini|google|responses`)
)

// thousandsInMillion turns NekoBot's price, for a million tokens, into ours.
const thousandsInMillion = 1000

func readModel(r *record) (m Model) {
	m.Purpose = cmp.Or(r.Text("purpose"), model.PurposeChat)
	m.Model = r.Text("model", m.Purpose+"_model")
	m.Provider = r.Text("provider", "provider_type")
	m.Name = cmp.Or(r.Text("name"), m.Model, r.id)
	m.BaseURL = r.Text("base_url")
	m.Enabled = r.Bool(true, "enabled")
	if m.Purpose == model.PurposeChat {
		m.readParameters(r)
	}
	m.Priority = r.Int(0, "priority")
	m.InputPrice = max(r.Float(0, "input_price"), 0) / thousandsInMillion
	m.OutputPrice = max(r.Float(0, "output_price"), 0) / thousandsInMillion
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
	m.completeEmbeddingURL(r)
	m.disableIfUncallable(r)
	// Extra is stored in clear, so it keeps neither a secret nor a structure that may hold one.
	left := slices.DeleteFunc(r.Names(), func(name string) bool {
		_, scalar := loose.Scalar(r.Raw(name))
		return scalar && !secretName.MatchString(name) && !speechSetting.MatchString(name)
	})
	for _, name := range left {
		if name != "api_key" && len(r.Raw(name)) > len(`""`) {
			r.Note("nekobot.field_dropped", "%s is not kept", name)
		}
	}
	m.Record = r.base(append(left, "base_url")...)
	return m
}

func (m *Model) readParameters(r *record) {
	temperature := r.Float(-1, "temperature")
	if temperature >= 0 {
		m.Temperature = new(min(temperature, 2))
	}
	m.MaxTokens = max(r.Int(0, "max_tokens"), 0)
}

// completeEmbeddingURL adds the version that NekoBot adds when it calls.
func (m *Model) completeEmbeddingURL(r *record) {
	address, err := url.Parse(m.BaseURL)
	hostOnly := err == nil && address.Host != "" && strings.Trim(address.Path, "/") == ""
	if hostOnly && m.Purpose == model.PurposeEmbedding {
		m.BaseURL = address.JoinPath("v1").String()
		r.revised = true
	}
}

// disableIfUncallable keeps a model that would fail every call from becoming the active one.
func (m *Model) disableIfUncallable(r *record) {
	if !m.Enabled || m.Purpose != model.PurposeChat {
		return
	}
	protocol := r.Text("provider_type")
	address, _, _ := strings.Cut(m.BaseURL, "?")
	wholeURL := !r.Bool(true, "append_base_url_path") || strings.Contains(address, "/chatcompletion")
	switch {
	case otherProtocol.MatchString(protocol):
		r.Note("nekobot.other_protocol",
			"it is disabled, since it uses the %s protocol; give it an OpenAI-compatible base_url, then enable it",
			model.Preview(protocol, 40))
	case wholeURL && !strings.HasSuffix(strings.TrimRight(address, "/"), "/chat/completions"):
		r.Note("nekobot.whole_url",
			"it is disabled, since /chat/completions would be added to its base_url; correct that, then enable it")
	case r.Text("oauth_account_id") != "" && m.Key == "":
		r.Note("nekobot.oauth_model",
			"it is disabled, since it signs in with an OAuth account; give it an API key, then enable it")
	default:
		return
	}
	m.Enabled = false
	r.revised = true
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
