package catalog

import (
	"sync"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/ratelimit"
)

// Pass is a door's word that a request comes from a person, such as a token that it has verified.
// It must not change once it has been admitted.
type Pass struct {
	UserID string
	// Client tells a person's clients apart, so that they share no session. It should outlive one token.
	Client string
	// Scopes, unless nil, narrow those that the person has.
	Scopes model.Scopes
	// ExpiresAt, unless zero, also ends the streams that were opened with the pass.
	ExpiresAt model.Time
	// Valid, which may be nil, is asked again for open streams whenever the server or any person
	// changes; db.Tx.TickPeople causes that. It must not block.
	Valid func(*LiveServer) bool
}

// Admit turns a person into what a key gives: the rights that the server's access rules give them
// now. It is nil if no rule covers them, if they are disabled or deleted, or if the pass has
// expired or leaves them no scope.
func (s *LiveServer) Admit(pass *Pass) *LiveKey { return s.admit(Grant{pass: pass}) }

func (s *LiveServer) admit(grant Grant) *LiveKey {
	pass := grant.pass
	expired := pass.ExpiresAt != 0 && pass.ExpiresAt <= model.Now() && !grant.lasting
	if s.access == nil || expired || (pass.Valid != nil && !pass.Valid(s)) {
		return nil
	}
	prepared := s.preparedFor(pass)
	if prepared == nil {
		return nil
	}
	key := *prepared
	key.ID = prepared.ID + pass.Client
	key.ExpiresAt = pass.ExpiresAt
	key.Grant = grant
	return &key
}

// AccessRules are empty unless people may use the server as themselves. They must not be changed.
func (s *LiveServer) AccessRules() model.AccessRules {
	if s.access == nil {
		return nil
	}
	return s.access.rules
}

// liveAccess is a server's access rules, and the people to whom they are applied.
type liveAccess struct {
	rules   model.AccessRules
	offered model.Scopes
	people  *people
	limits  *ratelimit.Limits
	// prepared holds a *LiveKey, which may be nil, for each admission that has been asked for.
	prepared sync.Map
}

// admission is a person with the scopes that a pass leaves them, as a bit for each of model.KeyScopes.
type admission struct {
	userID string
	scopes uint
}

// newLiveAccess is nil for a server without rules.
func newLiveAccess(stored *storedServer, limits *ratelimit.Limits) *liveAccess {
	if len(stored.access) == 0 {
		return nil
	}
	return &liveAccess{rules: stored.access, offered: stored.access.Scopes(), people: stored.people, limits: limits}
}

// outlived reports whether the server was compiled with people who have changed since.
func (s *LiveServer) outlived(now *people) bool { return s.access != nil && s.access.people != now }

func (s *LiveServer) preparedFor(pass *Pass) *LiveKey {
	asked := admission{userID: pass.UserID}
	for bit, scope := range model.KeyScopes {
		if pass.Scopes == nil || pass.Scopes.Allow(scope) {
			asked.scopes |= 1 << bit
		}
	}
	prepared, ok := s.access.prepared.Load(asked)
	if !ok {
		limits := model.Key{ID: "person " + pass.UserID + " " + s.ID + " ", UserID: pass.UserID, Scopes: pass.Scopes}
		prepared, _ = s.access.prepared.LoadOrStore(asked, s.personKey(limits))
	}
	return prepared.(*LiveKey)
}

// personKey holds a key to what its person may do here, or returns nil if that is nothing. Nil
// scopes stand for all of theirs.
func (s *LiveServer) personKey(key model.Key) *LiveKey {
	if s.access == nil || s.access.people.byID[key.UserID] == nil {
		return nil
	}
	user := s.access.people.byID[key.UserID]
	rules := s.access.rules.Covering(user)
	held := rules.Scopes()
	if key.Scopes != nil {
		held = held.Within(key.Scopes)
	}
	if len(held) == 0 {
		return nil
	}
	key.Scopes = held
	key.User = user.Name
	return s.newKey(key, op.Caller{
		Principal: model.PersonPrincipal(user.ID), Actor: user.Actor(), UserID: user.ID,
		Rights:        op.KeyRights(&key).Within(op.RuleRights(rules)),
		PersonLimiter: s.personLimiter(model.PersonPrincipal(user.ID), rules),
	})
}

// personLimiter gives a person one allowance on a server, whichever key or token they come with.
func (s *LiveServer) personLimiter(person model.Principal, rules model.AccessRules) *ratelimit.Limiter {
	return s.access.limits.Of(s.ID+" "+string(person), rules.RatePerMinute())
}
