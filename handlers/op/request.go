package op

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// Request is a running operation's view of its call, and its way to the database.
type Request struct {
	*Call
	operation *Info
	store     *db.Store
	// reach is how much of memories and chats the operation sees.
	reach reach
}

// Namespace is the one namespace that the operation may touch.
func (r *Request) Namespace() string { return r.Caller.Namespace }

// Read runs fn on one consistent view of the database, in the caller's fair turn.
func (r *Request) Read(ctx context.Context, fn func(*db.Tx) error) error {
	return r.store.ReadFor(ctx, r.Caller.Principal, func(tx *db.Tx) error { return fn(r.view(tx)) })
}

// Get is Request.Read for a function that yields one value.
func Get[T any](ctx context.Context, r *Request, fn func(*db.Tx) (T, error)) (value T, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		value, err = fn(tx)
		return err
	})
	return value, err
}

// Unchanged is the subject that a write returns when it found nothing to do. It leaves no audit row.
const Unchanged = ""

// PrivateSubject stands in the audit trail for the id of a private memory, chat or message.
const PrivateSubject = "(private)"

// Write commits fn's change together with its audit rows: one for each setting that it changed, or else one
// with the subject that fn returns, the id or name of what it changed. The rules of db.Store.Write apply.
func (r *Request) Write(ctx context.Context, fn func(*db.Tx) (subject string, err error)) error {
	fields := slices.Sorted(maps.Keys(r.instance))
	fields = slices.DeleteFunc(fields, func(name string) bool { return name == confirmField })
	entry := model.AuditEntry{
		Namespace: r.Namespace(), Server: r.Caller.Server, Actor: r.Caller.Actor, Door: r.Caller.Door,
		UserID: r.Caller.UserID, Operation: r.operation.Name, Fields: strings.Join(fields, ", "),
	}
	if r.operation.Scope == model.Host {
		entry.Namespace = model.HostNamespace
	}
	return r.store.Write(ctx, func(tx *db.Tx) (err error) {
		if err := r.ensureNamespace(tx); err != nil {
			return err
		}
		tx = r.view(tx)
		tx.StartJournal()
		entry.Subject, err = fn(tx)
		if err != nil || entry.Subject == Unchanged {
			return err
		}
		if tx.MetPrivate() {
			entry.Subject = PrivateSubject
		}
		entry.At = model.Now()
		return tx.AuditJournal(entry)
	})
}

// ensureNamespace lets an administrator start a namespace by writing to it.
func (r *Request) ensureNamespace(tx *db.Tx) error {
	// A key's namespace exists for as long as its server does.
	if !r.Caller.Roaming || r.Namespace() == "" {
		return nil
	}
	_, err := tx.Namespace(r.Namespace())
	if model.CodeOf(err) != model.NotFound || !r.Caller.Scopes.Allow(model.Host) {
		return err
	}
	if err := model.CheckNamespace("namespace", r.Namespace()); err != nil {
		return err
	}
	return tx.SaveNamespace(r.Namespace(), "")
}

// errRehearsed rolls a rehearsal back. Its code keeps the store from reporting a failed save.
var errRehearsed = model.Errorf(model.Cancelled, "op.cancelled", "the call was cancelled")

// Rehearse runs fn as Write does and then rolls it back, so that a preview matches the real change.
func (r *Request) Rehearse(ctx context.Context, fn func(*db.Tx) (subject string, err error)) error {
	rehearsed := false
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		if _, err := fn(tx); err != nil {
			return "", err
		}
		rehearsed = true
		return "", errRehearsed
	})
	if rehearsed {
		return nil
	}
	return err
}
