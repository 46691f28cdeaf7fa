package model

import (
	"slices"
	"strings"
)

// Provider is the OpenID Connect provider through which people sign in.
type Provider struct {
	Name         string   `json:"name,omitzero" jsonschema:"maxLength=60" doc:"What the sign-in page calls it; the issuer's host when empty."`
	Issuer       string   `json:"issuer" jsonschema:"required,minLength=1,maxLength=2000" doc:"The issuer's URL, exactly as its tokens have it in iss."`
	ClientID     string   `json:"clientId" jsonschema:"required,minLength=1,maxLength=1024"`
	ClientSecret string   `json:"clientSecret,omitzero" jsonschema:"maxLength=4096" doc:"Stored encrypted; reads as ********. Empty for a public client."`
	Scopes       []string `json:"scopes,omitempty" jsonschema:"maxItems=50" doc:"Asked for beside openid, profile and email, such as groups."`
	GroupsClaim  string   `json:"groupsClaim,omitzero" jsonschema:"maxLength=200" doc:"The claim that lists a person's groups, read at each sign-in; none when empty."`
	Join         JoinRule `json:"join,omitempty" doc:"Who gets a member's account by signing in; nobody when empty."`
}

// JoinRule admits a newcomer who meets any one of its parts.
type JoinRule struct {
	Everyone     bool     `json:"everyone,omitzero" doc:"Anyone whom the provider signs in."`
	Groups       []string `json:"groups,omitempty" doc:"Members of these groups. Needs groupsClaim."`
	EmailDomains []string `json:"emailDomains,omitempty" doc:"People whose e-mail address the provider has verified, at exactly these domains."`
}

// Admits reports whether a newcomer may have an account.
func (r *JoinRule) Admits(profile *Profile) bool {
	at := strings.LastIndex(profile.VerifiedEmail, "@")
	byEmail := at > 0 && slices.Contains(r.EmailDomains, profile.VerifiedEmail[at+1:])
	inGroup := func(group string) bool { return slices.Contains(r.Groups, group) }
	return r.Everyone || byEmail || slices.ContainsFunc(profile.Groups, inGroup)
}

// Identity is who someone is at an issuer. Nothing else that an issuer says is sure to be unique and lasting.
type Identity struct {
	Issuer  string `json:"issuer" jsonschema:"required,minLength=1,maxLength=2000"`
	Subject string `json:"subject" jsonschema:"required,minLength=1,maxLength=255" doc:"The sub of their tokens."`
}

// Profile is what a provider says of someone who has signed in.
type Profile struct {
	Identity
	// Name is only a wish for a user name.
	Name          string
	VerifiedEmail string
	Groups        []string
}

// Link ties an identity to a user.
type Link struct {
	Identity
	UserID string `json:"-"`
	// Groups are those of the user's that came from the issuer, and that it can take away again.
	Groups    []string `json:"groups,omitempty"`
	CreatedAt Time     `json:"createdAt"`
}
