package catalog

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/handlers/op"
)

// ServerByID finds a server in any namespace, or returns nil.
func (c *Catalog) ServerByID(id string) *LiveServer { return c.current.Load().byID[id] }

// AdmitEverywhere admits a person to each server that they may use, in the order of the servers' keys.
func (c *Catalog) AdmitEverywhere(userID string) (keys []*LiveKey) {
	for _, server := range c.current.Load().byID {
		key := server.Admit(&Pass{UserID: userID})
		if key != nil {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b *LiveKey) int { return strings.Compare(a.Server.UniqueKey, b.Server.UniqueKey) })
	return keys
}

// Callable describes the tools that the key may call, also where the server lists only a search for them.
// It is listed once, and must not be changed.
func (k *LiveKey) Callable() []*op.Info { return k.callable() }

func (s *LiveServer) shownTo(caller *op.Caller) []*op.Info {
	return slices.DeleteFunc(slices.Clone(s.tools.infos), func(info *op.Info) bool { return !s.shows(caller, info) })
}
