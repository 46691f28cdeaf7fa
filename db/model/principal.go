package model

import "strconv"

// Principal is whom a call is made for: a person, or a key that belongs to nobody. Whatever is kept
// apart between callers, or shared fairly among them, is keyed by it. It is never shown.
type Principal string

// LocalPrincipal is whoever can open the data folder: the command line, stdio, or Catflap itself.
const LocalPrincipal Principal = "local"

// PersonPrincipal is the same at every door and with every key or token that the person uses.
func PersonPrincipal(userID string) Principal { return Principal("user:" + userID) }

// KeyPrincipal is for a key that belongs to nobody.
func KeyPrincipal(keyID string) Principal { return Principal("key:" + keyID) }

// SubjectPrincipal is for someone whom another OAuth issuer vouches for, whichever client they use.
func SubjectPrincipal(issuer, subject string) Principal {
	return Principal("oauth:" + strconv.Quote(issuer) + subject)
}
