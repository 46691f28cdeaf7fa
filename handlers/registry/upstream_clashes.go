package registry

import (
	"strings"

	"github.com/catflap/catflap/db"
)

// Clash is a name that two of a server's sources want.
type Clash struct {
	Server  string `json:"server"`
	Warning string `json:"warning"`
}

// clashesOf picks the warnings that name an upstream, as the loser or the holder, from the servers that use it.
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
		for _, warning := range s.Catalog.UpstreamWarnings(live) {
			if strings.Contains(warning+" ", " upstream "+u.Name+" ") {
				clashes = append(clashes, Clash{uniqueKey, warning})
			}
		}
	}
	return clashes, nil
}
