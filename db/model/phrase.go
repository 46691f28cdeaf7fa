package model

import (
	"errors"
	"fmt"
	"strings"
)

// MessageID names a message in the translations under web/problems. Stored messages keep it, so it
// stays the same when the English is reworded.
type MessageID string

// Phrase is a message for a user, in a form that can be stored and translated later.
type Phrase struct {
	// ID is empty for text that is not ours to translate, such as a name or what a backend said.
	ID MessageID `json:"id,omitzero"`
	// Text is the message in English.
	Text   string   `json:"text"`
	Params []Phrase `json:"params,omitempty"`
}

// Translatable is a value, usually an error, that can say itself as a Phrase.
type Translatable interface{ Translatable() Phrase }

// Phrasef makes a phrase. An argument that is Translatable is translated along with it.
func Phrasef(id MessageID, format string, args ...any) Phrase {
	return Phrase{ID: id, Text: fmt.Sprintf(format, args...), Params: paramsOf(args)}
}

// Verbatim makes a phrase of text that reads the same in every language.
func Verbatim(text string) Phrase { return Phrase{Text: text} }

// PhraseOf is the phrase of a Translatable, and the plain text of any other value.
func PhraseOf(value any) Phrase {
	if translatable, ok := value.(Translatable); ok {
		return translatable.Translatable()
	}
	return Verbatim(fmt.Sprint(value))
}

func paramsOf(args []any) []Phrase {
	var params []Phrase
	for _, arg := range args {
		params = append(params, PhraseOf(arg))
	}
	return params
}

// Kind names a kind of thing, such as "tool spec", inside another phrase.
func Kind(name string) Phrase {
	return Phrase{ID: MessageID("kind." + strings.ReplaceAll(strings.ToLower(name), " ", "_")), Text: name}
}

func (p Phrase) String() string { return p.Text }

// Translatable implements Translatable.
func (p Phrase) Translatable() Phrase { return p }

// Rewrite applies edit to the text and to every parameter, so that what is masked or cut in
// English is masked or cut in every language.
func (p Phrase) Rewrite(edit func(string) string) Phrase {
	edited := Phrase{ID: p.ID, Text: edit(p.Text)}
	for _, param := range p.Params {
		edited.Params = append(edited.Params, param.Rewrite(edit))
	}
	return edited
}

type problem struct {
	phrase Phrase
	cause  error
}

// Problemf is fmt.Errorf for an error that has no code, and that a user may see quoted in one that has.
func Problemf(id MessageID, format string, args ...any) error {
	formatted := fmt.Errorf(format, args...)
	return &problem{Phrase{ID: id, Text: formatted.Error(), Params: paramsOf(args)}, errors.Unwrap(formatted)}
}

func (p *problem) Error() string        { return p.phrase.Text }
func (p *problem) Unwrap() error        { return p.cause }
func (p *problem) Translatable() Phrase { return p.phrase }
