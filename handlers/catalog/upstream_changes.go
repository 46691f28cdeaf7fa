package catalog

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// These bound what an upstream can write into the database by changing.
const (
	maxRecordedAtOnce = 200
	maxRecordedBytes  = 64 << 10
	maxDifference     = 1000
	maxQuoted         = 200
	// lead is how much is quoted of the text that two versions start with.
	lead = 30
)

// Store saves what was fetched from u, and records how that differs from what was stored. Since the
// comparison is part of the write, a change is recorded once however many nodes see it.
func (f FetchedLists) Store(tx *db.Tx, u *model.Upstream) error {
	old := *u
	changed := f.update(u)
	if !changed {
		return nil
	}
	first := old.ListedAt == 0 && u.ListedAt != 0
	// Whoever adds an upstream accepts it as it answers then, but not what it may say later or to one person.
	if first && old.ListProblem.Text == "" && u.Offer.ListedBy == "" {
		u.Approve(u.Waiting())
	}
	if err := tx.SaveUpstream(u); err != nil {
		return err
	}
	if first {
		counts := fmt.Sprintf("tools: %d, prompts: %d", len(u.Offer.Tools), len(u.Offer.Prompts))
		return audit(tx, u, "upstream_listed", u.Name, counts)
	}
	return record(tx, u, u.Offer.ChangesSince(&old.Offer))
}

func record(tx *db.Tx, u *model.Upstream, changes []model.PartChange) error {
	if len(changes) == 0 {
		return nil
	}
	history := make([]model.UpstreamChange, min(len(changes), maxRecordedAtOnce))
	for i := range history {
		change := changes[i]
		difference := model.Preview(strings.Join(differences("", change.Before, change.After), "; "), maxDifference)
		subject := u.Name + ": " + model.Preview(change.String(), maxQuoted)
		if err := audit(tx, u, operationOf(change), subject, difference); err != nil {
			return err
		}
		if len(change.Before)+len(change.After) > maxRecordedBytes {
			change = model.PartChange{PartID: change.PartID}
		}
		history[i] = model.UpstreamChange{At: u.ListedAt, PartChange: change, Difference: difference}
	}
	if len(changes) > len(history) {
		rest := fmt.Sprintf("further changes: %d", len(changes)-len(history))
		if err := audit(tx, u, "upstream_changed", u.Name, rest); err != nil {
			return err
		}
	}
	return tx.AddUpstreamChanges(u.ID, history)
}

func operationOf(change model.PartChange) string {
	switch {
	case change.Before == nil:
		return "upstream_added"
	case change.After == nil:
		return "upstream_removed"
	default:
		return "upstream_changed"
	}
}

func audit(tx *db.Tx, u *model.Upstream, operation, subject, difference string) error {
	return tx.AddAuditEntry(&model.AuditEntry{
		At: u.ListedAt, Namespace: u.Namespace, Actor: "upstream:" + u.Name, Door: model.DoorSystem,
		Operation: operation, Subject: withoutNUL(subject), Fields: withoutNUL(difference),
	})
}

// withoutNUL respells the one character that PostgreSQL refuses in text.
func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", `\u0000`) }

// differences has a line for each member that differs, as in: description: "old" → "new".
func differences(path string, before, after jsontext.Value) (lines []string) {
	label := ""
	if path != "" {
		label = path[1:] + ": "
	}
	switch {
	case model.SameJSON(before, after):
		return nil
	case before == nil:
		return []string{label + "+ " + model.Preview(string(after), maxQuoted)}
	case after == nil:
		return []string{label + "− " + model.Preview(string(before), maxQuoted)}
	case before.Kind() != '{' || after.Kind() != '{' || len(path) > maxQuoted:
		was, is := fromFirstDifference([]rune(string(before)), []rune(string(after)))
		return []string{label + model.Preview(was, maxQuoted) + " → " + model.Preview(is, maxQuoted)}
	}
	unpaired := map[string]jsontext.Value{}
	for name, value := range wire.Members(before) {
		unpaired[name] = value
	}
	for name, value := range wire.Members(after) {
		lines = append(lines, differences(path+"."+name, unpaired[name], value)...)
		delete(unpaired, name)
	}
	for name := range wire.Members(before) {
		lines = append(lines, differences(path+"."+name, unpaired[name], nil)...)
	}
	return lines
}

// fromFirstDifference drops most of a common start, so that a sentence added to a long description shows.
func fromFirstDifference(a, b []rune) (string, string) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same <= lead {
		return string(a), string(b)
	}
	return "..." + string(a[same-lead:]), "..." + string(b[same-lead:])
}
