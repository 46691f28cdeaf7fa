package meaning

import (
	"context"
	"math"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Operations lists the operations on how a namespace searches.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{op.Define(s.store, s, GetSearch{}), op.Define(s.store, s, SetSearch{})}
}

type GetSearch struct{}

// Status is a namespace's embedding model, and how far its vectors are made.
type Status struct {
	model.SearchDefinition
	// Indexed and Pending count passages and tools.
	Indexed int `json:"indexed"`
	Pending int `json:"pending"`
	// Dimensions and Floor are known once the model has answered.
	Dimensions int     `json:"dimensions,omitzero"`
	Floor      float64 `json:"floor,omitzero"`
	Problem    string  `json:"problem,omitzero"`
	// Phrase is Problem in a form that can be translated.
	Phrase model.Phrase `json:"-"`
}

func (GetSearch) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_search", Scope: model.Admin, Effect: op.Reads,
		Description: "Get the embedding model that searches use, how many passages and tools are indexed and " +
			"pending, and any problem with the model.",
	}
}

func (GetSearch) Run(ctx context.Context, s *Service, r *op.Request) (Status, error) {
	return s.status(ctx, r.Read, r.Namespace())
}

func (s *Service) status(
	ctx context.Context, read func(context.Context, func(*db.Tx) error) error, namespace string,
) (status Status, err error) {
	var setting *model.SearchSetting
	err = read(ctx, func(tx *db.Tx) error {
		setting, err = tx.SearchSetting(namespace)
		if err == nil && setting != nil {
			status.Indexed, status.Pending, err = tx.VectorCounts(namespace, setting.Space())
		}
		return err
	})
	if err != nil || setting == nil {
		return status, err
	}
	status.SearchDefinition = *Definition(setting)
	e := s.embedder(setting)
	known, missing := e.missingTools()
	status.Indexed += len(known)
	status.Pending += len(missing)
	if setting.Calibrated() {
		status.Dimensions = setting.Calibration.Dimensions
		status.Floor = math.Round(floor(setting, floorSpreads)*1000) / 1000
	}
	status.Phrase = e.problem()
	status.Problem = status.Phrase.Text
	return status, nil
}

func (e embedder) problem() (problem model.Phrase) {
	if !usable(&e.Model) {
		return model.PhraseOf(errDisabled)
	}
	if e.Problem.Text != "" {
		return e.Problem
	}
	e.locked(func() { problem = e.queries.reason })
	return problem
}

// Definition is a setting as it is written. That of none is nil.
func Definition(setting *model.SearchSetting) *model.SearchDefinition {
	if setting == nil {
		return nil
	}
	return &model.SearchDefinition{Model: setting.Model.Name, SearchOptions: setting.Options}
}

type SetSearch struct {
	model.SearchDefinition
	Rebuild bool `json:"rebuild,omitzero" doc:"Make every vector again, as when the endpoint serves another model under the same name."`
}

func (SetSearch) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_search", Scope: model.Admin, Effect: op.Updates,
		Description: "Choose the embedding model with which searches match meaning beside keywords, or none. " +
			"Every memory, message, document and query of the namespace, private ones too, is then sent to it. " +
			"Follow the progress with registry_get_search.",
	}
}

func (in SetSearch) Run(ctx context.Context, s *Service, r *op.Request) (Status, error) {
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		changed, err := in.Store(tx, r.Namespace())
		if err != nil || !changed {
			return op.Unchanged, err
		}
		if in.Model == "" {
			return "keywords only", nil
		}
		return in.Model, nil
	})
	if err != nil {
		return Status{}, err
	}
	return GetSearch{}.Run(ctx, s, r)
}

// Store is the operation inside a caller's own write.
func (in SetSearch) Store(tx *db.Tx, namespace string) (changed bool, err error) {
	stored, err := tx.SearchSetting(namespace)
	if err != nil {
		return false, err
	}
	if in.Model == "" {
		return stored != nil, tx.DeleteSearchSetting(namespace)
	}
	m, err := tx.AIModelCalled(namespace, in.Model)
	if model.CodeOf(err) == model.NotFound {
		return false, model.Invalid("model", "meaning.no_model",
			"there is no AI model called %q; add it first, with the purpose embedding", in.Model)
	}
	if err != nil {
		return false, err
	}
	if stored != nil && stored.Model.ID == m.ID && stored.Options == in.SearchOptions && !in.Rebuild {
		return false, nil
	}
	if !usable(&m) || m.BaseURL == "" {
		return false, model.Invalid("model", "meaning.unfit_model",
			"%q must be enabled, and have a base URL and the purpose embedding", m.Name)
	}
	return true, tx.SaveSearchSetting(&m, in.SearchOptions, in.Rebuild)
}
