package catalog

import (
	"fmt"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oidc"
	"github.com/catflap/catflap/handlers/op"
)

// subjectKey holds a token of the server's own issuer to the access rules, or returns nil if they leave it nothing.
// scopes are those that the token gives. A subject that is linked to a user is that user.
func (s *LiveServer) subjectKey(token *oidc.Token, scopes model.Scopes) *LiveKey {
	userID, linked := s.access.people.byIdentity[model.Identity{Issuer: token.Issuer, Subject: token.Subject}]
	if !linked {
		return s.guestKey(token, scopes)
	}
	prepared := s.preparedFor(&Pass{UserID: userID, Scopes: scopes})
	if prepared == nil {
		return nil
	}
	return new(*prepared)
}

// guestKind is what guests with the same rights have in common, so that their tool list is encoded once.
type guestKind string

// guestKey is for a subject with no account. The rules for everyone and for its token's groups cover it.
func (s *LiveServer) guestKey(token *oidc.Token, scopes model.Scopes) *LiveKey {
	// No user can have this name, so no rule for a user matches.
	guest := &model.User{Name: "oauth:" + token.Subject, Groups: token.Groups(s.OAuth.GroupsClaim)}
	rules := s.access.rules.Covering(guest)
	held := rules.Scopes().Within(scopes)
	if len(held) == 0 {
		return nil
	}
	kind := fmt.Append(nil, held)
	for _, rule := range rules {
		kind = fmt.Appendf(kind, "%q", rule.Group)
	}
	prepared, ok := s.access.prepared.Load(guestKind(kind))
	if !ok {
		limits := model.Key{Scopes: held}
		caller := op.Caller{Rights: op.KeyRights(&limits).Within(op.RuleRights(rules))}
		prepared, _ = s.access.prepared.LoadOrStore(guestKind(kind), s.newKey(limits, caller))
	}
	key := *prepared.(*LiveKey)
	key.nameAfter(token)
	key.caller.PersonLimiter = s.personLimiter(key.caller.Principal, rules)
	return &key
}

func (k *LiveKey) nameAfter(token *oidc.Token) {
	k.caller.Principal = model.SubjectPrincipal(token.Issuer, token.Subject)
	k.caller.Actor = "oauth:" + token.Subject
}

// TokenGives reports whether the key's token, of the server's own issuer, has a scope. An access rule
// may still withhold it, and then a wider token would not help.
func (k *LiveKey) TokenGives(needed model.Scope) bool {
	token := k.Grant.token
	return token != nil && k.Server.OAuth.keysByScopes[k.Server.OAuth.subsetOf(token)].Scopes.Allow(needed)
}

// subsetOf indexes keysByScopes.
func (i *LiveIssuer) subsetOf(token *oidc.Token) (subset int) {
	for bit, scope := range i.grantable {
		if token.HasScope(i.Scopes[scope]) {
			subset |= 1 << bit
		}
	}
	return subset
}
