package model

// Invitation lets whoever has its link make one account. Only the hash of the link's token is stored.
type Invitation struct {
	ID string `json:"id"`
	// Name is empty when the person may choose their own.
	Name      string   `json:"name,omitzero"`
	Role      Role     `json:"role"`
	Groups    []string `json:"groups,omitempty"`
	CreatedBy string   `json:"createdBy"`
	CreatedAt Time     `json:"createdAt"`
	ExpiresAt Time     `json:"expiresAt"`
}
