package console

import (
	"net/http"
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// digestHeader tells the page's script what it shows, by which it asks whether a chat has changed.
const digestHeader = "Chat-Digest"

func (v *visit) messageRef() agent.MessageRef {
	return agent.MessageRef{MessageID: v.param("message"), SessionRef: v.chatRef()}
}

// submitChatForm runs one of the transcript's forms. A refusal shows the chat again, with what was typed.
func submitChatForm[In op.Input[*chat.Service, chat.Written]](v *visit, input In) error {
	f := web.FormOf(nil)
	_, ok := submit[*chat.Service, chat.Written](v, f, input)
	if ok || v.r.Method != http.MethodPost {
		return v.redirect(web.Path("/chats", v.param("chat")))
	}
	return renderChat(v, f)
}

func showChat(v *visit) error { return renderChat(v, web.FormOf(nil)) }

func renderChat(v *visit, f *web.Form) error {
	number, skip := v.place()
	transcript, err := do(v, chat.GetTranscript{SessionRef: v.chatRef(), Page: number, Skip: skip, At: v.query("at")})
	if err != nil {
		return err
	}
	digest := string(op.SeenAs(transcript))
	v.w.Header().Set(digestHeader, digest)
	if v.r.Header.Get(digestHeader) == digest {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	p := web.Chat{Transcript: transcript, Form: f}
	id := p.Session.CharacterID
	if id != "" {
		found, err := do(v, agent.GetCharacter{CharacterRef: agent.CharacterRef{CharacterID: id}})
		if err != nil {
			return err
		}
		p.Character = found.Character.CharacterSummary
	}
	if p.Session.Mode == model.ModeAgent {
		list, err := do(v, registry.ListServers{})
		if err != nil {
			return err
		}
		for _, server := range list.Servers {
			p.Servers = append(p.Servers, web.Choice{Value: server.UniqueKey, Label: server.UniqueKey})
		}
		switch {
		case f.Values.Has("server"):
		case p.Latest.Reply != nil:
			f.Values.Set("server", p.Latest.Reply.Server)
		case len(p.Servers) == 1:
			f.Values.Set("server", p.Servers[0].Value)
		}
	}
	return v.render(web.ChatPage(p))
}

// followReply answers the page's script with a reply's body once that has changed, and with nothing when it has ended.
func followReply(v *visit) error {
	after, _ := strconv.ParseInt(v.query("after"), 10, 64) // Nonsense waits for nothing.
	found, err := do(v, chat.GetTurn{MessageRef: v.messageRef(), After: after})
	if err != nil {
		return err
	} else if !found.Turn.Is(model.ReplyWriting) {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return v.render(web.TurnBody(v.param("chat"), found.Turn))
}

func getTurn(v *visit) (model.Turn, error) {
	found, err := do(v, chat.GetTurn{MessageRef: v.messageRef()})
	return found.Turn, err
}

func editMessage(v *visit, turn model.Turn) error {
	f := web.FormOf(turn.Message)
	back := web.TurnPath(v.param("chat"), turn.ID)
	_, ok := submit(v, f, agent.UpdateMessage{MessageRef: v.messageRef(), Seen: v.seen(f, op.SeenAs(turn.Content))})
	if ok {
		return v.redirect(back)
	}
	return v.render(web.EditMessagePage(f, back))
}

func deleteMessage(v *visit, turn model.Turn) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, agent.DeleteMessage{MessageRef: v.messageRef()})
	if ok {
		return v.done(web.Path("/chats", v.param("chat")), "chat.message_deleted")
	}
	return v.render(web.DeleteMessagePage(f, turn, web.TurnPath(v.param("chat"), turn.ID)))
}

func sendMessage(v *visit) error {
	return submitChatForm(v, chat.Reply{SessionRef: v.chatRef(), ReplyOptions: chat.ReplyOptions{Detach: true}})
}

func regenerateReply(v *visit) error {
	return submitChatForm(v, chat.Regenerate{MessageRef: v.messageRef(), ReplyOptions: chat.ReplyOptions{Detach: true}})
}

func stopReply(v *visit) error {
	return submitChatForm(v, chat.Stop{MessageRef: v.messageRef()})
}

func decideCall(v *visit) error {
	return submitChatForm(v, chat.Decide{MessageRef: v.messageRef(), Detach: true})
}
