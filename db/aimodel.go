package db

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
)

var aiModels = newTable("ai_models", model.Kind("model"), "namespace", func(m *model.AIModel) []cell {
	return []cell{
		stored("name", &m.Name), stored("provider", &m.Provider), stored("model", &m.Model),
		stored("purpose", &m.Purpose),
		stored("enabled", &m.Enabled), stored("base_url", &m.BaseURL), stored("api_key", (*[]byte)(&m.APIKey)),
		stored("sealed_url", &m.SealedURL),
		stored("temperature", &m.Temperature), stored("max_tokens", &m.MaxTokens), stored("priority", &m.Priority),
		stored("context_size", &m.ContextSize), stored("extra_body", rawColumn{&m.ExtraBody}),
		stored("input_price", &m.InputPrice), stored("output_price", &m.OutputPrice),
	}
})

// AIModels returns a page of a namespace's models, and their number.
func (tx *Tx) AIModels(namespace string, listing model.Listing) ([]model.AIModel, int, error) {
	return aiModels.list(tx, namespace, matching("name", listing), listing)
}

// ActiveModels lists the enabled models of a purpose, or of all when that is empty, the first choice first.
func (tx *Tx) ActiveModels(namespace, purpose string) ([]model.AIModel, error) {
	return aiModels.find(tx, namespace, new(conditions).and("enabled = 1").equal("purpose", purpose),
		"ORDER BY priority, created_at, seq")
}

// AIModel finds one model.
func (tx *Tx) AIModel(namespace, id string) (model.AIModel, error) {
	return aiModels.get(tx, namespace, id)
}

// PricedModel finds the model that usage under a name is priced by. With none, its prices are zero.
func (tx *Tx) PricedModel(namespace, name string) (model.AIModel, error) {
	found, err := aiModels.find(tx, namespace, new(conditions).and("(model = ? OR name = ?)", name, name),
		"ORDER BY enabled DESC, priority, created_at, seq LIMIT 1")
	if len(found) == 0 {
		return model.AIModel{}, err
	}
	return found[0], err
}

// SaveAIModel creates or replaces a model. Its APIKey comes from Vault.Seal.
func (tx *Tx) SaveAIModel(m *model.AIModel) error {
	tx.watchModel(m)
	m.Purpose = cmp.Or(m.Purpose, model.PurposeChat)
	return aiModels.save(tx, m.Namespace, m)
}

// CheckModelName refuses a name that another model of the namespace has.
func (tx *Tx) CheckModelName(m *model.AIModel) error {
	others, err := aiModels.count(tx, m.Namespace, new(conditions).and("name = ? AND id <> ?", m.Name, m.ID))
	if others > 0 {
		return model.Within("name", model.Errorf(model.Conflict, "db.model_name_taken",
			"another model is already called %q", m.Name))
	}
	return err
}

// DeleteAIModel removes a model. Its usage stays.
func (tx *Tx) DeleteAIModel(m *model.AIModel) error {
	tx.watchModel(m)
	return aiModels.remove(tx, m.Namespace, m.Seq)
}

// RevealKey returns a model's API key in clear, or "" when it has none.
func (s *Store) RevealKey(m *model.AIModel) (string, error) {
	if len(m.APIKey) == 0 {
		return "", nil
	}
	key, err := s.vault.Open(m.APIKey)
	return string(key), err
}
