package model

import "time"

// AccessTokenLifetime is how long an access token that Catflap issues works.
const AccessTokenLifetime = 15 * time.Minute

// Authorization is a person's consent that one OAuth client may use one server as them.
type Authorization struct {
	ID          string `json:"id"`
	UserID      string `json:"-"`
	ServerID    string `json:"-"`
	ClientID    string `json:"-"`
	ClientName  string `json:"clientName"`
	RedirectURI string `json:"redirectUri"`
	// Scopes are empty when the client may do whatever the person may, now and later.
	Scopes        Scopes `json:"scopes,omitempty"`
	CodeChallenge string `json:"-"`
	// Generation counts the exchanges so far. The code is number 0, and each refresh token has the next.
	Generation  int  `json:"-"`
	CreatedAt   Time `json:"createdAt"`
	RefreshedAt Time `json:"refreshedAt"`
	ExpiresAt   Time `json:"expiresAt"`
}
