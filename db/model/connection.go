package model

import "slices"

// Per says whose credential a connection holds.
type Per string

const (
	PerPerson Per = "person"
	PerTeam   Per = "team"
)

// TokenPlace says where a pasted token goes: one of Header, Query and Env.
type TokenPlace struct {
	Header string `json:"header,omitzero" doc:"The header that carries it; Authorization with the prefix Bearer when no place is given."`
	Query  string `json:"query,omitzero" doc:"The query parameter that carries it."`
	Env    string `json:"env,omitzero" doc:"The environment variable in which an upstream's command gets it."`
	Prefix string `json:"prefix,omitzero" doc:"Put before the token, with any space that should follow."`
}

// ConnectionOAuth says how people sign in. What it leaves out is found from the API's 401.
type ConnectionOAuth struct {
	Issuer       string   `json:"issuer,omitzero" doc:"The authorization server, whose metadata gives the two URLs."`
	AuthorizeURL string   `json:"authorizeUrl,omitzero"`
	TokenURL     string   `json:"tokenUrl,omitzero"`
	ClientID     string   `json:"clientId,omitzero" doc:"Catflap registers itself when this is empty."`
	ClientSecret string   `json:"clientSecret,omitzero" doc:"Stored encrypted; reads as ********."`
	Scopes       []string `json:"scopes,omitempty" doc:"Those that the API asks for when empty."`
	Resource     string   `json:"resource,omitzero" doc:"The URL that tokens are for; that of the upstream when empty."`
}

// ConnectionDefinition is a connection as its author writes it.
type ConnectionDefinition struct {
	Name        string           `json:"name,omitzero" jsonschema:"required,pattern=^[A-Za-z0-9_][A-Za-z0-9_.-]{0\\,63}$"`
	Description string           `json:"description,omitzero" doc:"Shown to people when they connect, such as where to get a token."`
	Per         Per              `json:"per,omitzero" jsonschema:"enum=person,enum=team" doc:"Each person's own credential, or one for all that an administrator gives; person when empty."`
	Origins     []string         `json:"origins,omitempty" doc:"The only places that the credential is sent, as in https://git.example.com."`
	Token       *TokenPlace      `json:"token,omitzero" doc:"The credential is a token that is pasted."`
	OAuth       *ConnectionOAuth `json:"oauth,omitzero" doc:"The credential comes from signing in with OAuth."`
}

// ForCommands reports whether the credential goes to a command, and never into a request.
func (d *ConnectionDefinition) ForCommands() bool { return d.Token != nil && d.Token.Env != "" }

// Connection is a kind of credential that people give to Catflap, and that the configuration only names.
type Connection struct {
	ID        string `json:"-"`
	Namespace string `json:"namespace"`
	ConnectionDefinition
	// SealedSecret is OAuth.ClientSecret, which is itself only a mask.
	SealedSecret  []byte `json:"-"`
	Revision      int64  `json:"-"`
	AppliedDigest string `json:"-"`
}

// OwnerFor is the Grant.Owner whose credential a user's calls take.
func (c *Connection) OwnerFor(userID string) string {
	if c.Per == PerTeam {
		return ""
	}
	return userID
}

// Grant is the credential that one person, or the team, has given for a connection.
type Grant struct {
	ConnectionID string
	// Owner is a user's id, or empty for the team.
	Owner string
	// ID is new each time that the owner connects. Version rises when a token is refreshed.
	ID      string
	Version int64
	Sealed  []byte
	// Origins are those that the connection had when the owner agreed to it.
	Origins []string
	// Lapsed is set once the token has ended and cannot be refreshed.
	Lapsed bool
	// WantedScopes are those that the API has since asked for.
	WantedScopes []string
	// LeasedUntil keeps other processes from refreshing while one does.
	LeasedUntil Time
	ConnectedAt Time
}

// GrantState says in a word whether a connection works for someone.
type GrantState string

const (
	NotConnected GrantState = "not_connected"
	Connected    GrantState = "connected"
	NeedsSignIn  GrantState = "needs_sign_in"
	// NeedsScopes still works for the calls that need no more than was granted.
	NeedsScopes GrantState = "needs_more_access"
)

// StateOf judges a grant, which may be nil. One that was given for fewer origins is not stretched to more.
func (c *Connection) StateOf(g *Grant) GrantState {
	switch {
	case g == nil:
		return NotConnected
	case g.Lapsed || slices.ContainsFunc(c.Origins, func(o string) bool { return !slices.Contains(g.Origins, o) }):
		return NeedsSignIn
	case len(g.WantedScopes) > 0:
		return NeedsScopes
	default:
		return Connected
	}
}

// PendingSignIn is an OAuth sign-in that a user has begun.
type PendingSignIn struct {
	ConnectionID, UserID string
	Sealed               []byte
	ExpiresAt            Time
}
