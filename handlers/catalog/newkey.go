package catalog

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// sharedLists are encoded once for all who have the same rights.
type sharedLists struct {
	tools     func() jsontext.Value
	callable  func() []*op.Info
	offerings func() Offerings
}

// newKey completes a caller, of whom the identity and the rights are given.
func (s *LiveServer) newKey(key model.Key, caller op.Caller) *LiveKey {
	caller.Namespace = s.Namespace
	caller.Server = s.UniqueKey
	caller.Scopes = key.Scopes
	caller.LogBodies = s.LogBodies
	rights := fmt.Sprintf("%q %s", key.Scopes, caller.Rights.Fingerprint())
	stored, _ := s.lists.LoadOrStore(rights, &sharedLists{
		tools:     sync.OnceValue(func() jsontext.Value { return s.list(&caller) }),
		callable:  sync.OnceValue(func() []*op.Info { return s.shownTo(&caller) }),
		offerings: s.tools.offerings(&caller),
	})
	lists := stored.(*sharedLists)
	return &LiveKey{
		Key: key, Server: s, caller: caller, listing: lists.tools, offerings: lists.offerings,
		callable: lists.callable, usedAt: new(atomic.Int64),
	}
}

// plainKey belongs to nobody, and has the rights that it states itself.
func (s *LiveServer) plainKey(key model.Key, actor string) *LiveKey {
	return s.newKey(key, op.Caller{Principal: model.KeyPrincipal(key.ID), Actor: actor, Rights: op.KeyRights(&key)})
}

// storedKey is nil for the key of a person who may not use the server now.
func (s *LiveServer) storedKey(key model.Key) *LiveKey {
	if key.UserID == "" {
		return s.plainKey(key, "key:"+key.Name)
	}
	if len(key.Scopes) == 0 {
		key.Scopes = nil
	}
	return s.personKey(key)
}
