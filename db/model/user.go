package model

// Role is what a console user may do, in every namespace.
type Role string

// The roles.
const (
	Administrator Role = "administrator"
	Editor        Role = "editor"
	Viewer        Role = "viewer"
)

// Roles lists the roles, weakest first.
var Roles = []Role{Viewer, Editor, Administrator}

// Scopes are the scopes that the role holds. An unknown role holds none.
func (r Role) Scopes() Scopes {
	switch r {
	case Administrator:
		return Scopes{Host}
	case Editor:
		return Scopes{ToolsCall, WebWrite, RegistryWrite}
	case Viewer:
		return Scopes{WebRead, RegistryRead}
	default:
		return nil
	}
}

// User is a person who can sign in to the console.
type User struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	Role         Role   `json:"role"`
	PasswordHash string `json:"-"`
	CreatedAt    Time   `json:"createdAt"`
	LastSignInAt Time   `json:"lastSignInAt,omitzero"`
}
