package db

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"

	"github.com/catflap/catflap/db/model"
)

// SearchSetting is nil for a namespace that searches by keywords alone.
func (tx *Tx) SearchSetting(namespace string) (*model.SearchSetting, error) {
	var modelID string
	setting, err := one(tx, func(s *model.SearchSetting) []any {
		return []any{&modelID, asJSON(&s.Options), &s.Generation, asJSON(&s.Calibration), asJSON(&s.Problem)}
	}, `SELECT m.id, options, generation, calibration, problem
		FROM search_settings s JOIN ai_models m ON m.seq = s.model_seq WHERE s.namespace = ?`, namespace)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	setting.Namespace = namespace
	setting.Model, err = tx.AIModel(namespace, modelID)
	return &setting, err
}

// MeaningNamespaces lists the namespaces that have a SearchSetting.
func (tx *Tx) MeaningNamespaces() ([]string, error) {
	return all(tx, column[string], `SELECT namespace FROM search_settings`)
}

// AIModelCalled finds a model by its name or its id.
func (tx *Tx) AIModelCalled(namespace, name string) (model.AIModel, error) {
	found, err := aiModels.find(tx, namespace, new(conditions).and("name = ?", name), "ORDER BY seq LIMIT 1")
	if err != nil {
		return model.AIModel{}, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	return tx.AIModel(namespace, name)
}

// SaveSearchSetting chooses a namespace's embedding model. With rebuild, all vectors are made again.
func (tx *Tx) SaveSearchSetting(m *model.AIModel, options model.SearchOptions, rebuild bool) error {
	tx.watchSearch(m.Namespace)
	if rebuild {
		if err := tx.DeleteSearchSetting(m.Namespace); err != nil {
			return err
		}
	}
	return tx.exec(`INSERT INTO search_settings (namespace, model_seq, options, generation) VALUES (?, ?, ?, ?)
		ON CONFLICT (namespace) DO UPDATE SET model_seq = excluded.model_seq, options = excluded.options,
			problem = '{}'`, m.Namespace, m.Seq, asJSON(&options), rand.Text())
}

// DeleteSearchSetting returns a namespace to keywords alone. DropUnusedVectors does the rest.
func (tx *Tx) DeleteSearchSetting(namespace string) error {
	tx.watchSearch(namespace)
	return tx.exec(`DELETE FROM search_settings WHERE namespace = ?`, namespace)
}

// SaveCalibration keeps the first that any process measured for the present model.
func (tx *Tx) SaveCalibration(namespace string, calibration model.Calibration) error {
	setting, err := tx.SearchSetting(namespace)
	if err != nil || setting == nil || setting.Calibrated() || setting.Space() != calibration.Space {
		return err
	}
	return tx.exec(`UPDATE search_settings SET calibration = ? WHERE namespace = ?`, asJSON(&calibration), namespace)
}

// SaveSearchProblem says why a namespace's vectors cannot be made. A zero phrase says that they can.
func (tx *Tx) SaveSearchProblem(namespace string, problem model.Phrase) error {
	return tx.exec(`UPDATE search_settings SET problem = ? WHERE namespace = ?`, asJSON(&problem), namespace)
}

// RecordEmbedding counts the use of an embedding model. Unlike most writes, it leaves nothing to erase.
func (s *Store) RecordEmbedding(ctx context.Context, namespace string, usage model.DailyUsage) error {
	return s.writeRoutine(ctx, func(tx *Tx) error { return tx.RecordUsage(namespace, shared, usage) })
}

// DropUnusedVectors deletes the vectors of namespaces that no longer have a model, in short writes.
func (s *Store) DropUnusedVectors(ctx context.Context) error {
	for {
		index, err := Get(ctx, s, (*Tx).unusedBuild)
		if err != nil || index == "" {
			return err
		}
		if err := s.Write(ctx, (*Tx).dropSomeVectors); err != nil {
			return err
		}
	}
}

func (tx *Tx) unusedBuild() (string, error) {
	return one(tx, column[string], `SELECT coalesce(min(index_name), '') FROM search_builds WHERE NOT EXISTS (
		SELECT 1 FROM search_settings
		WHERE index_name IN ('memories/' || namespace, 'documents/' || namespace, 'messages/' || namespace))`)
}

// dropSomeVectors can stop at any point, since a setting that is made afterwards has a new space.
func (tx *Tx) dropSomeVectors() error {
	const step = 2000
	index, err := tx.unusedBuild()
	if err != nil {
		return err
	}
	dropped, err := tx.change(`DELETE FROM search_vectors WHERE index_name = ? AND passage < ? + (
		SELECT min(passage) FROM search_vectors WHERE index_name = ? AND passage >= 0)`, index, step, index)
	if err != nil || dropped > 0 {
		return err
	}
	return tx.exec(`DELETE FROM search_builds WHERE index_name = ?`, index)
}
