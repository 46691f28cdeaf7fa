// Package system holds the operations that look at Catflap itself: its calls, changes and secrets.
package system

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/op"
)

// Service is what the operations run on.
type Service struct {
	store *db.Store
	calls *db.CallLog
}

// Operations returns every operation of the package.
func Operations(store *db.Store, calls *db.CallLog) []op.Tool {
	s := &Service{store: store, calls: calls}
	return []op.Tool{
		op.Define(store, s, ListCalls{}),
		op.Define(store, s, GetCall{}),
		op.Define(store, s, CallStats{}),
		op.Define(store, s, GetCallRetention{}),
		op.Define(store, s, SetCallRetention{}),
		op.Define(store, s, ListAudit{}),
		op.Define(store, s, CheckSecrets{}),
	}
}
