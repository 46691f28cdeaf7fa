package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/web"
)

func (v *visit) namesToFind() agent.Paging {
	return agent.Paging{Contains: v.searchText(), Newest: true, Limit: findingsWanted}
}

func (v *visit) textToFind() agent.Search {
	return agent.Search{Query: v.searchText(), TopK: findingsWanted}
}

func (v *visit) memoriesToFind() agent.SearchMemories {
	return agent.SearchMemories{Search: v.textToFind(), MemoryFilter: agent.MemoryFilter{IncludeExpired: true}}
}

func findCharacters(v *visit) ([]web.Findings, error) {
	list, err := do(v, agent.ListCharacters{Paging: v.namesToFind()})
	return findingsOf(v, "nav.characters", web.Characters.Path, list.Characters, func(c model.CharacterSummary) web.Finding {
		return web.Finding{Name: c.Name, Detail: c.Description, Path: web.Characters.At(c.ID)}
	}), err
}

func findBooks(v *visit) ([]web.Findings, error) {
	list, err := do(v, agent.ListWorldBooks{Paging: v.namesToFind()})
	return findingsOf(v, "nav.world_books", web.WorldBooks.Path, list.WorldBooks, func(b model.WorldBook) web.Finding {
		return web.Finding{Name: b.Name, Detail: b.Description, Path: web.WorldBooks.At(b.ID)}
	}), err
}

func findMemories(v *visit) ([]web.Findings, error) {
	found, err := do(v, v.memoriesToFind())
	return findingsOf(v, "nav.memories", web.Memories.Path, found.Results, func(hit agent.MemoryHit) web.Finding {
		return web.Finding{Name: hit.Title, Detail: hit.Content, Path: web.Memories.At(hit.ID)}
	}), err
}

func findDocuments(v *visit) ([]web.Findings, error) {
	found, err := do(v, agent.SearchKnowledge{Search: v.textToFind(), MaxPassages: 1})
	return findingsOf(v, "nav.knowledge", web.Knowledge.Path, found.Results, func(hit agent.DocumentHit) web.Finding {
		return web.Finding{Name: hit.Title, Detail: hit.Preview, Path: web.Knowledge.At(hit.DocID)}
	}), err
}

func findChats(v *visit) ([]web.Findings, error) {
	list, err := do(v, agent.ListSessions{Paging: v.namesToFind()})
	return findingsOf(v, "nav.chats", "/chats", list.Sessions, func(chat model.SessionSummary) web.Finding {
		return web.Finding{Name: chat.Name, Detail: chat.SenderName, Path: web.Path("/chats", chat.ID)}
	}), err
}

func findMessages(v *visit) ([]web.Findings, error) {
	found, err := do(v, agent.SearchMessages{Search: v.textToFind()})
	return findingsOf(v, "find.messages", "/chats", found.Results, func(hit agent.MessageHit) web.Finding {
		return web.Finding{Name: hit.SessionName, Detail: hit.Preview, Path: web.TurnPath(hit.SessionID, hit.MessageID)}
	}), err
}

// findOwnRecords searches the person's private records in the open namespace. A member has none open, and gets all.
func findOwnRecords(v *visit) ([]web.Findings, error) {
	held, err := do(v, agent.CountOwn{})
	if err != nil {
		return nil, err
	}
	memories := web.Findings{Title: "find.own_memories"}
	messages := web.Findings{Title: "find.own_messages"}
	for _, holdings := range held.Namespaces {
		if web.May(v.ctx, model.RegistryRead) && holdings.Namespace != v.page.Namespace {
			continue
		}
		place := agent.Place{Namespace: holdings.Namespace}
		remembered, err := do(v, agent.SearchOwnMemories{Place: place, SearchMemories: v.memoriesToFind()})
		if err != nil {
			return nil, err
		}
		for _, hit := range remembered.Results {
			path := web.OwnPath(place.Namespace, "/me/memories", hit.ID)
			memories.Items = append(memories.Items, web.Finding{Name: hit.Title, Detail: hit.Content, Path: path})
		}
		wanted := agent.SearchMessages{Search: v.textToFind()}
		said, err := do(v, agent.SearchOwnMessages{Place: place, SearchMessages: wanted})
		if err != nil {
			return nil, err
		}
		for _, hit := range said.Results {
			path := web.OwnPath(place.Namespace, "/me/chats", hit.SessionID)
			messages.Items = append(messages.Items, web.Finding{Name: hit.SessionName, Detail: hit.Preview, Path: path})
		}
	}
	return []web.Findings{memories, messages}, nil
}
