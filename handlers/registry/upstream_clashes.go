package registry

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// Clash is a name that two of a server's sources want.
type Clash struct {
	Server  string `json:"server"`
	Warning string `json:"warning"`
	// Phrase is Warning in a form that can be translated.
	Phrase model.Phrase `json:"-"`
}

// clashesOf lists the clashes of an upstream in the live releases of the servers that use it.
func (s *Service) clashesOf(tx *db.Tx, u *UpstreamSummary) (clashes []Clash, err error) {
	for _, uniqueKey := range u.Servers {
		server, err := tx.Server(u.Namespace, uniqueKey)
		if err != nil {
			return nil, err
		}
		live, err := tx.Bindings(server.ID, server.LiveRelease)
		if err != nil {
			return nil, err
		}
		for _, warning := range s.Catalog.ClashesOf(u.Name, live) {
			clashes = append(clashes, Clash{uniqueKey, warning.Text, warning})
		}
	}
	return clashes, nil
}
