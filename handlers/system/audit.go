package system

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// ListAudit pages through the audit trail.
type ListAudit struct {
	model.AuditFilter
	model.Cursor
}

// AuditPage is a page of the audit trail, newest first.
type AuditPage struct {
	Entries []model.AuditEntry `json:"entries"`
	model.Neighbours
}

// Spec implements op.Input.
func (ListAudit) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_audit", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List who changed what, newest first, with settings before and after. Entries never hold a " +
			"secret or an agent's text.",
	}
}

// Run implements op.Input.
func (in ListAudit) Run(ctx context.Context, s *Service, r *op.Request) (page AuditPage, err error) {
	if err := s.narrowToCaller(ctx, r, &in.LogFilter); err != nil {
		return page, err
	}
	scopes := r.Caller.Scopes
	in.WithHost = scopes.Allow(model.Host)
	in.WithNames = scopes.Allow(model.WebRead)
	err = r.Read(ctx, func(tx *db.Tx) (err error) {
		page.Entries, page.Neighbours, err = tx.AuditEntries(r.Namespace(), in.AuditFilter, in.Cursor)
		if err != nil {
			return err
		}
		return tx.MarkGone(page.Entries)
	})
	for i := range page.Entries {
		withhold(&page.Entries[i], scopes)
	}
	return page, err
}

// openFields of a route or an upstream hold no address, so every reader may see them.
var openFields = []string{"method", "timeout", "toolVersion", "convertType", "prefix", "include", "exclude", "as"}

// withhold keeps the trail from showing more than the setting's own page would.
func withhold(entry *model.AuditEntry, scopes model.Scopes) {
	if !scopes.Allow(model.WebRead) {
		entry.Name = ""
	}
	for i, change := range entry.Changes {
		if !scopes.Allow(scopeToRead(entry.Kind, change.Field)) {
			entry.Changes[i] = model.FieldChange{Field: change.Field}
		}
	}
}

func scopeToRead(kind model.AuditKind, field string) model.Scope {
	switch kind {
	case model.AuditServer, model.AuditSwitch, model.AuditSpec:
		return model.RegistryRead
	case model.AuditTool, model.AuditOverride, model.AuditUpstream:
		if slices.Contains(openFields, field) {
			return model.RegistryRead
		}
		return model.RegistryWrite
	case model.AuditConnection, model.AuditUser, model.AuditHost, model.AuditNamespace:
		return model.Host
	default:
		return model.Admin
	}
}
