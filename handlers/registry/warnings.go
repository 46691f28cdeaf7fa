package registry

import "github.com/catflap/catflap/db/model"

// Warned is the part of a result that says what was accepted, but may not do what its author meant.
type Warned struct {
	Warnings []string `json:"warnings,omitempty"`
	// WarningPhrases are the Warnings in a form that can be translated.
	WarningPhrases []model.Phrase `json:"-"`
}

func (w *Warned) warn(phrases ...model.Phrase) {
	for _, phrase := range phrases {
		w.Warnings = append(w.Warnings, phrase.Text)
		w.WarningPhrases = append(w.WarningPhrases, phrase)
	}
}
