// Package agent holds the operations on an agent's lasting state: chats, characters, world books,
// memories, knowledge and models.
package agent

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/op"
)

// Service is what the operations run on.
type Service struct {
	store   *db.Store
	meaning *meaning.Service
}

// Operations lists the web_* tools, and then the agent_* operations that the console needs beside them.
func Operations(store *db.Store, meanings *meaning.Service) []op.Tool {
	s := &Service{store, meanings}
	return []op.Tool{
		op.Define(store, s, ListSessions{}),
		op.Define(store, s, GetSession{}),
		op.Define(store, s, CreateSession{}),
		op.Define(store, s, UpdateSession{}),
		op.Define(store, s, DeleteSession{}),
		op.Define(store, s, SendMessage{}),
		op.Define(store, s, GetMessages{}),
		op.Define(store, s, SearchMessages{}),
		op.Define(store, s, UpdateMessage{}),
		op.Define(store, s, DeleteMessage{}),

		op.Define(store, s, ListCharacters{}),
		op.Define(store, s, GetCharacter{}),
		op.Define(store, s, CreateCharacter{}),
		op.Define(store, s, UpdateCharacter{}),
		op.Define(store, s, DeleteCharacter{}),

		op.Define(store, s, ListWorldBooks{}),
		op.Define(store, s, GetWorldBook{}),
		op.Define(store, s, CreateWorldBook{}),
		op.Define(store, s, UpdateWorldBook{}),
		op.Define(store, s, DeleteWorldBook{}),
		op.Define(store, s, AddEntry{}),
		op.Define(store, s, UpdateEntry{}),
		op.Define(store, s, DeleteEntry{}),

		op.Define(store, s, ListMemories{}),
		op.Define(store, s, SearchMemories{}),
		op.Define(store, s, AddMemory{}),
		op.Define(store, s, UpdateMemory{}),
		op.Define(store, s, DeleteMemory{}),

		op.Define(store, s, ListKnowledge{}),
		op.Define(store, s, SearchKnowledge{}),
		op.Define(store, s, GetKnowledge{}),
		op.Define(store, s, AddKnowledge{}),
		op.Define(store, s, UpdateKnowledge{}),
		op.Define(store, s, DeleteKnowledge{}),

		op.Define(store, s, ListModels{}),
		op.Define(store, s, GetActiveModels{}),
		op.Define(store, s, SaveModel{}),
		op.Define(store, s, DeleteModel{}),
		op.Define(store, s, GetTokenUsage{}),
		op.Define(store, s, RecordTokenUsage{}),

		op.Define(store, s, BuildContext{}),

		op.Define(store, s, GetHoldings{}),
		op.Define(store, s, GetAvatar{}),
		op.Define(store, s, SetAvatar{}),
		op.Define(store, s, GetEntry{}),
		op.Define(store, s, MatchEntries{}),
		op.Define(store, s, GetMemory{}),
		op.Define(store, s, GetModel{}),

		op.Define(store, s, CountOwn{}),
		op.Define(store, s, ListOwnMemories{}),
		op.Define(store, s, SearchOwnMemories{}),
		op.Define(store, s, GetOwnMemory{}),
		op.Define(store, s, DeleteOwnMemory{}),
		op.Define(store, s, ListOwnSessions{}),
		op.Define(store, s, SearchOwnMessages{}),
		op.Define(store, s, GetOwnSession{}),
		op.Define(store, s, GetOwnMessages{}),
		op.Define(store, s, DeleteOwnSession{}),
	}
}
