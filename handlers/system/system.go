// Package system holds the operations that look at Catflap itself: its calls, changes and secrets.
package system

import (
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Service is what the operations run on.
type Service struct {
	store *db.Store
	calls *db.CallLog
	all   *op.Operations
}

// hiddenFrom lists the operations on the installation itself, such as those on users and backups.
// Their entries in the logs are only for those who run it.
func (s *Service) hiddenFrom(caller *op.Caller) (names []string) {
	if caller.Scopes.Allow(model.Host) {
		return nil
	}
	for _, operation := range s.all.All() {
		info := operation.Info()
		if !slices.Contains(model.KeyScopes, info.Scope) {
			names = append(names, info.Name)
		}
	}
	return names
}

// checkUnchanged stops an edit that started from settings which someone has changed since.
func checkUnchanged[T comparable](was *T, now T) error {
	if was != nil && *was != now {
		return model.Errorf(model.Conflict, "system.log_settings_changed",
			"these settings were changed by someone else meanwhile; read them again")
	}
	return nil
}

// Operations returns every operation of the package.
func Operations(store *db.Store, calls *db.CallLog, all *op.Operations) []op.Tool {
	s := &Service{store: store, calls: calls, all: all}
	return []op.Tool{
		op.Define(store, s, ListCalls{}),
		op.Define(store, s, GetCall{}),
		op.Define(store, s, ListOwnCalls{}),
		op.Define(store, s, CallStats{}),
		op.Define(store, s, GetCallRetention{}),
		op.Define(store, s, SetCallRetention{}),
		op.Define(store, s, ListAudit{}),
		op.Define(store, s, CheckSecrets{}),
		op.Define(store, s, ListNodes{}),
	}
}
