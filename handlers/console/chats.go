package console

import (
	"cmp"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/web"
)

// menuCharacters is how many characters a chat's form offers; any other starts a chat from its own page.
const menuCharacters = 200

func (v *visit) chatRef() agent.SessionRef { return agent.SessionRef{SessionID: v.param("chat")} }

func listChats(v *visit) error {
	p := web.Chats{Archived: v.query("archived") != ""}
	list, err := do(
		v,
		agent.ListSessions{
			CharacterID: v.query("character"),
			Tag:         v.query("tag"),
			Archived:    &p.Archived,
			ByActivity:  true,
			Paging:      v.recordsWanted(),
		},
	)
	if err != nil {
		return err
	}
	p.Sessions = list.Sessions
	p.Paging = v.pagingUpTo(list.NextOffset, list.Total)
	text := v.searchText()
	if text != "" && p.Paging.Offset == 0 {
		found, err := do(v, agent.SearchMessages{Search: agent.Search{Query: text, TopK: pageSize}})
		if err != nil {
			return err
		}
		p.Hits = found.Results
	}
	return v.render(web.ChatsPage(p))
}

// newestCharacters names up to limit characters, and reports whether there are more.
func newestCharacters(v *visit, limit int) (choices []web.Choice, more bool, err error) {
	for {
		wanted := agent.Paging{Newest: true, Limit: limit - len(choices), Offset: len(choices)}
		list, err := do(v, agent.ListCharacters{Paging: wanted})
		for _, card := range list.Characters {
			choices = append(choices, web.Choice{Value: card.ID, Label: card.Name})
		}
		more = list.NextOffset > 0
		if err != nil || !more || len(choices) == limit {
			return choices, more, err
		}
	}
}

// chatCharacters lists the newest characters, and the chosen one wherever it stands.
func chatCharacters(v *visit, chosen string) (choices []web.Choice, err error) {
	newest, _, err := newestCharacters(v, menuCharacters)
	choices = append([]web.Choice{{Label: web.T(v.ctx, "chats.no_character")}}, newest...)
	if err != nil || slices.ContainsFunc(choices, func(c web.Choice) bool { return c.Value == chosen }) {
		return choices, err
	}
	card, err := cardIfAny(v, chosen)
	return append(choices, web.Choice{Value: chosen, Label: card.Name}), err
}

func createChat(v *visit) error {
	input := agent.CreateSession{
		SessionMode: model.ModeCharacter, CharacterID: cmp.Or(v.query("character_id"), v.query("character")),
		NamePrefix: web.T(v.ctx, "chats.name_prefix"),
	}
	characters, err := chatCharacters(v, input.CharacterID)
	if err != nil {
		return err
	}
	f := web.FormOf(input)
	f.Values.Set("greeting", "0")
	saved, ok := submit(v, f, input)
	if ok {
		return v.redirect(web.Path("/chats", saved.SessionID))
	}
	card, err := cardIfAny(v, f.Get("character_id"))
	if err != nil && f.Error == nil {
		return err
	}
	return v.render(web.NewChatPage(f, characters, card.Greetings()))
}

func cardIfAny(v *visit, id string) (model.Character, error) {
	if id == "" {
		return model.Character{}, nil
	}
	found, err := do(v, agent.GetCharacter{CharacterRef: agent.CharacterRef{CharacterID: id}})
	return found.Character, err
}

func getChat(v *visit) (agent.SessionResult, error) {
	return do(v, agent.GetSession{SessionRef: v.chatRef()})
}

func editChat(v *visit, found agent.SessionResult) error {
	session := found.Session.Session
	characters, err := chatCharacters(v, session.CharacterID)
	if err != nil {
		return err
	}
	card, err := cardIfAny(v, session.CharacterID)
	if err != nil {
		return err
	}
	f := recordForm(session.Own(&card), "tags")
	_, ok := saveRecord(v, f, agent.UpdateSession{SessionRef: v.chatRef()})
	if ok {
		return v.done(web.Path("/chats", session.ID), "common.saved", "Name", f.Get("name"))
	}
	return v.render(web.EditChatPage(f, session, characters))
}

func archiveChat(archived bool, done web.Msg) func(*visit) error {
	return func(v *visit) error {
		saved, err := do(v, agent.UpdateSession{SessionRef: v.chatRef(), Archived: &archived})
		if err != nil {
			return err
		}
		return v.done("/chats", done, "Name", saved.Name)
	}
}

func deleteChat(v *visit, found agent.SessionResult) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, agent.DeleteSession{SessionRef: v.chatRef()})
	if ok {
		return v.done("/chats", "common.deleted", "Name", found.Session.Name)
	}
	return v.render(web.DeleteChatPage(f, found.Session.Session))
}
