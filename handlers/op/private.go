package op

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// reach says which memories and chats a request sees.
type reach int

const (
	ownAndShared reach = iota
	sharedOnly
	ownOnly
)

// Owner is the person whose private memories and chats the request works with, or "".
func (r *Request) Owner() string {
	switch r.reach {
	case sharedOnly:
		return ""
	case ownOnly:
		return r.Caller.UserID
	default:
		return r.Caller.Owner()
	}
}

// view is the one place where a caller's transaction is given its person.
func (r *Request) view(tx *db.Tx) *db.Tx {
	if r.reach == ownOnly {
		return tx.AsOnly(r.Owner())
	}
	return tx.As(r.Owner())
}

// SharedOnly is the request as if no person had made it: what it creates is shared.
func (r *Request) SharedOnly() *Request {
	shared := *r
	shared.reach = sharedOnly
	return &shared
}

// OwnOnly is the request in any namespace, where it sees no memories and chats but its person's own.
func (r *Request) OwnOnly(namespace string) (*Request, error) {
	if r.Caller.UserID == "" {
		return nil, r.errNeedsPerson()
	}
	caller := *r.Caller
	caller.Namespace = model.CanonicalNamespace(namespace)
	caller.Roaming = false
	call := *r.Call
	call.Caller = &caller
	own := *r
	own.Call = &call
	own.reach = ownOnly
	return &own, nil
}
