package console

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/web"
)

// ownPlace is the namespace that the URL names. It is apart from the console's, which a member cannot choose.
func (v *visit) ownPlace() agent.Place { return agent.Place{Namespace: v.query("in")} }

// ownPlaces lists the namespaces in which count finds something, and picks the URL's or else the first.
func (v *visit) ownPlaces(count func(model.PrivateHoldings) int) (places web.OwnPlaces, err error) {
	data, err := do(v, agent.CountOwn{})
	for _, held := range data.Namespaces {
		if count(held) > 0 {
			places.All = append(places.All, web.NamespaceName(held.Namespace))
		}
	}
	places.Current = v.query("in")
	if len(places.All) > 0 && !slices.Contains(places.All, places.Current) {
		places.Current = places.All[0]
	}
	return places, err
}

func listOwnMemories(v *visit) error {
	places, err := v.ownPlaces(func(held model.PrivateHoldings) int { return held.Memories })
	if err != nil {
		return err
	}
	place := agent.Place{Namespace: places.Current}
	filter := agent.MemoryFilter{IncludeExpired: true}
	if v.searchText() == "" {
		wanted := agent.ListMemories{MemoryFilter: filter, Paging: v.recordsWanted()}
		list, err := do(v, agent.ListOwnMemories{Place: place, ListMemories: wanted})
		if err != nil {
			return err
		}
		return v.render(web.OwnMemoriesPage(places, list.Memories, v.pagingUpTo(list.NextOffset, list.Total), false))
	}
	wanted := agent.SearchMemories{
		Search: agent.Search{Query: v.searchText(), TopK: bestMatches}, MemoryFilter: filter, IncludeRepeats: true,
	}
	found, err := do(v, agent.SearchOwnMemories{Place: place, SearchMemories: wanted})
	if err != nil {
		return err
	}
	var memories []model.Memory
	for _, hit := range found.Results {
		memories = append(memories, hit.Memory)
	}
	memories, paging := pageOf(v, memories)
	return v.render(web.OwnMemoriesPage(places, memories, paging, found.Count == bestMatches || found.NextOffset > 0))
}

func getOwnMemory(v *visit) (model.Memory, error) {
	wanted := agent.GetMemory{MemoryRef: memoryInPath(v)}
	found, err := do(v, agent.GetOwnMemory{Place: v.ownPlace(), GetMemory: wanted})
	return found.Memory, err
}

func showOwnMemory(v *visit, memory model.Memory) error { return v.render(web.OwnMemoryPage(memory)) }

func deleteOwnMemory(v *visit, memory model.Memory) error {
	f := web.FormOf(nil)
	doomed := agent.DeleteMemory{MemoryRef: memoryInPath(v)}
	_, ok := submit(v, f, agent.DeleteOwnMemory{Place: v.ownPlace(), DeleteMemory: doomed})
	if ok {
		return v.done(web.OwnPath(memory.Namespace, "/me/memories"), "common.deleted", "Name", memory.Title)
	}
	return v.render(web.DeleteOwnMemoryPage(f, memory))
}

func listOwnChats(v *visit) error {
	places, err := v.ownPlaces(func(held model.PrivateHoldings) int { return held.Sessions })
	if err != nil {
		return err
	}
	place := agent.Place{Namespace: places.Current}
	if v.searchText() == "" {
		wanted := agent.ListSessions{ByActivity: true, Paging: v.recordsWanted()}
		list, err := do(v, agent.ListOwnSessions{Place: place, ListSessions: wanted})
		if err != nil {
			return err
		}
		return v.render(web.OwnChatsPage(places, list.Sessions, v.pagingUpTo(list.NextOffset, list.Total)))
	}
	wanted := agent.SearchMessages{Search: agent.Search{Query: v.searchText(), TopK: bestMatches}}
	found, err := do(v, agent.SearchOwnMessages{Place: place, SearchMessages: wanted})
	if err != nil {
		return err
	}
	hits, paging := pageOf(v, found.Results)
	return v.render(web.OwnMessagesFoundPage(places, hits, paging, found.Count == bestMatches))
}

func getOwnChat(v *visit) (model.Session, error) {
	wanted := agent.GetSession{SessionRef: agent.SessionRef{SessionID: v.param("id")}}
	found, err := do(v, agent.GetOwnSession{Place: v.ownPlace(), GetSession: wanted})
	return found.Session.Session, err
}

func showOwnChat(v *visit, chat model.Session) error {
	wanted := agent.GetMessages{
		SessionRef: agent.SessionRef{SessionID: chat.ID}, Before: v.query("before"), IncludeSystem: true,
	}
	list, err := do(v, agent.GetOwnMessages{Place: v.ownPlace(), GetMessages: wanted})
	if err != nil {
		return err
	}
	return v.render(web.OwnChatPage(chat, list))
}

func deleteOwnChat(v *visit, chat model.Session) error {
	f := web.FormOf(nil)
	doomed := agent.DeleteSession{SessionRef: agent.SessionRef{SessionID: chat.ID}}
	_, ok := submit(v, f, agent.DeleteOwnSession{Place: v.ownPlace(), DeleteSession: doomed})
	if ok {
		return v.done(web.OwnPath(chat.Namespace, "/me/chats"), "common.deleted", "Name", chat.Name)
	}
	return v.render(web.DeleteOwnChatPage(f, chat))
}
