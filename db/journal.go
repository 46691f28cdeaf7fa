package db

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// journal finds out what an audited write changes. Whatever saves a setting watches it first: the journal
// reads it then and again at the end, so that no operation has to describe its own change.
type journal struct {
	watches []watch
	watched map[watchKey]bool
	records map[string]*recordNote
	// author is set by a write that only finds out who is asking as it runs.
	author *model.User
	// err is the first failure to read, kept for the end so that watching is one line.
	err error
}

type watchKey struct {
	kind model.AuditKind
	id   string
}

type watch struct {
	kind   model.AuditKind
	read   func() (snapshot, error)
	before snapshot
}

// snapshot holds some settings of one kind and one owner.
type snapshot struct {
	namespace, server string
	// byID is keyed by what stays the same through a renaming.
	byID map[string]settingState
}

type settingState struct {
	name   string
	fields jsontext.Value
	// secrets stands for what fields masks. It is only compared.
	secrets string
}

func newSnapshot(namespace string) snapshot {
	return snapshot{namespace: namespace, byID: map[string]settingState{}}
}

func (s snapshot) add(id, name string, value any, secrets ...[]byte) error {
	fields, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	s.byID[id] = settingState{name, fields, string(slices.Concat(secrets...))}
	return err
}

// StartJournal makes the transaction note what it changes, for AuditJournal.
func (tx *Tx) StartJournal() { tx.journal = &journal{} }

// AuditAs files the write under a user who has just proved who they are.
func (tx *Tx) AuditAs(user *model.User) {
	if tx.journal != nil {
		tx.journal.author = user
	}
}

func (tx *Tx) watch(kind model.AuditKind, id string, read func() (snapshot, error)) {
	j := tx.journal
	key := watchKey{kind, id}
	if j == nil || j.err != nil || j.watched[key] {
		return
	}
	if j.watched == nil {
		j.watched = map[watchKey]bool{}
	}
	j.watched[key] = true
	before, err := read()
	j.watches = append(j.watches, watch{kind, read, before})
	j.err = err
}

// AuditJournal records an entry for each setting that has changed. Where none has, it records the
// operation's own entry, with what is known of its subject.
func (tx *Tx) AuditJournal(own model.AuditEntry) error {
	entries, err := tx.journalEntries(own)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = cmp.Or(tx.withholdEarlierValues(&entries[i]), tx.AddAuditEntry(&entries[i]))
	}
	return err
}

// withholdEarlierValues takes a field's values out of the trail once a part of it has become a secret.
func (tx *Tx) withholdEarlierValues(entry *model.AuditEntry) error {
	hidden := func(c model.FieldChange) bool {
		now := entry.Change(c.Field)
		return now.Before == model.Masked && now.After != ""
	}
	if !slices.ContainsFunc(entry.Changes, hidden) {
		return nil
	}
	earlier, err := all(tx, auditFields, selectAudit+` WHERE namespace = ? AND subject = ? AND kind = ?`,
		entry.Namespace, entry.Subject, string(entry.Kind))
	for _, old := range earlier {
		for i, change := range old.Changes {
			if hidden(change) {
				old.Changes[i] = model.FieldChange{Field: change.Field}
			}
		}
		err = cmp.Or(err, tx.exec(`UPDATE audit_entries SET changes = ? WHERE id = ?`, asJSON(&old.Changes), old.ID))
	}
	return err
}

func (tx *Tx) journalEntries(own model.AuditEntry) (entries []model.AuditEntry, err error) {
	j := tx.journal
	tx.journal = nil
	if j.err != nil {
		return nil, j.err
	}
	if j.author != nil {
		own.Actor = j.author.Actor()
		own.UserID = j.author.ID
		own.Fields = "" // They are the proof, and nothing that was changed.
	}
	var servers []string
	for _, w := range j.watches {
		after, err := w.read()
		if err != nil {
			return nil, err
		}
		if w.kind == model.AuditServer {
			servers = append(servers, after.server)
		}
		entries = append(entries, w.entries(own, after)...)
	}
	if len(entries) > 0 && !j.wroteRecords() {
		return entries, nil
	}
	if len(servers) == 1 {
		own.ChangedServer = servers[0]
	}
	j.describeRecord(&own)
	return append(entries, own), nil
}

func (w watch) entries(entry model.AuditEntry, after snapshot) (entries []model.AuditEntry) {
	entry.Kind = w.kind
	entry.Namespace = cmp.Or(after.namespace, w.before.namespace)
	entry.ChangedServer = cmp.Or(after.server, w.before.server)
	for _, change := range w.before.changesTo(after) {
		entry.Subject = change.name
		entry.Group = change.group
		entry.Changes = change.fields
		entry.Fields = fieldNames(change.fields)
		entry.Action = change.action
		if w.kind == model.AuditSwitch { // A tool without a switch has its defaults.
			entry.Action = model.AuditChanged
		}
		entries = append(entries, entry)
	}
	return entries
}

func fieldNames(changes []model.FieldChange) string {
	names := make([]string, len(changes))
	for i, change := range changes {
		names[i] = change.Field
	}
	return strings.Join(names, ", ")
}
