package registry

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// DefaultServer is the unique key of the server that new data starts with.
const DefaultServer = "nekobot"

// Seed gives new data its first server. It does so once: a deleted one stays deleted.
func (s *Service) Seed(ctx context.Context) error {
	return s.Store.Once(ctx, "seeded", func(tx *db.Tx) error {
		server, err := newServer(tx, "", &ServerDefinition{
			UniqueKey: DefaultServer, Name: "NekoBot",
			Description: "An agent's lasting state: chats, characters, world books, memories and knowledge.",
		})
		if err != nil {
			return err
		}
		tools := []model.Binding{{Builtin: "web_*"}}
		if err := StoreDraft(tx, &server, tools); err != nil {
			return err
		}
		if err := s.Publish(tx, &server, tools, op.Local(model.DoorSystem, ""), ""); err != nil {
			return err
		}
		// Nobody's edits are in it, so a configuration file may take it over unforced.
		server.AppliedDigest = ServerDigest(&server, tools, tools)
		return tx.SaveServer(&server)
	})
}
