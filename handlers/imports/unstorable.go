package imports

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// leaveOutUnstorable rehearses the registry's files, and skips those that can be read but not stored, such as a
// server whose tool spec was in a broken file.
func (j *Job) leaveOutUnstorable(ctx context.Context, r *op.Request) error {
	for j.Options.SkipUnreadable && len(j.steps) > 1 && slices.ContainsFunc(j.steps, step.rehearsable) {
		at, err := j.firstUnstorable(ctx, r)
		faults := []model.Code{model.InvalidInput, model.NotFound, model.Conflict}
		if at < 0 || !slices.Contains(faults, model.CodeOf(err)) {
			return err
		}
		name := j.steps[at].file
		j.report.add(Change{
			File: name, Kind: "file", Name: name, Action: Skipped,
			Phrase: model.Phrasef("imports.unstorable", "it cannot be imported: %s", model.PhraseOf(err)),
		})
		j.steps = slices.Delete(j.steps, at, at+1)
	}
	return nil
}

func (s step) rehearsable() bool { return s.separable && !s.agentData }

// firstUnstorable returns the position of a step that fails, or -1.
func (j *Job) firstUnstorable(ctx context.Context, r *op.Request) (at int, err error) {
	at = -1
	trial := *j
	trial.report = Report{}
	err = r.Rehearse(ctx, func(tx *db.Tx) (string, error) {
		w := &Writer{Job: &trial, Tx: tx, placed: map[string]bool{}}
		for i, step := range j.steps {
			if !step.rehearsable() {
				continue
			}
			if err := step.write(w); err != nil {
				at = i
				return "", err
			}
		}
		return op.Unchanged, nil
	})
	return at, err
}
