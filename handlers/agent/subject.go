package agent

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/meaning"
)

// Subject is the text whose meaning a context is built for: the latest message or, when that is
// only small talk, the two before it.
func (in BuildContext) Subject(tx *db.Tx, namespace string) (string, error) {
	t, err := in.readTurn(tx, namespace)
	if err != nil {
		return "", err
	}
	if len(slices.DeleteFunc(search.Shared(t.latest, t.latest), isSmallTalk)) > 0 {
		return t.latest, nil
	}
	return t.recent(), nil
}

// recent is the two messages before the latest.
func (t *turn) recent() string { return strings.Join(t.earlier[max(0, len(t.earlier)-2):], "\n") }

// Understanding returns the input with the meaning of its Subject, for Gather.
func (in BuildContext) Understanding(subject meaning.Query) BuildContext {
	in.subject = subject
	return in
}

// query parses a text of the chat, which has a meaning if it is the subject.
func (t *turn) query(text string) search.Query {
	query := search.Parse(text)
	if t.meaning != nil && t.meaning.Text == text {
		query.Meaning = t.meaning
	}
	return query
}
