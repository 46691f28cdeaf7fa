package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// The chat pages, and whole replies from a model that answers at once, on 1,000,000 messages beside
// a tenth as many. Half of the messages are in the chat s1.
func init() {
	suites["chat"] = func(l *lab) error {
		defer l.stopAfter(len(l.running))
		endpoint := httptest.NewServer(http.HandlerFunc(answerInPieces))
		defer endpoint.Close()
		var consoles []activityConsole
		for _, messages := range []int{1_000_000, 100_000} {
			console, err := l.chatConsole(messages, endpoint.URL)
			if err != nil {
				return err
			}
			consoles = append(consoles, console)
		}
		var scenarios []scenario
		for _, page := range [][2]string{{"/chats", "/chats/s"}, {"/chats/s1", "Older"}, {"/chats/s1?page=20", "Newer"}, {"/models", "Active"}} {
			scenarios = append(scenarios, scenario{"`" + page[0] + "`", 0.67, func() ([]contender, error) {
				return []contender{consoles[0].showing(page[0], page[1]), consoles[1].showing(page[0], page[1])}, nil
			}})
		}
		return l.compare(append(scenarios, scenario{"A reply of 200 tokens, until it shows", 0.67, func() ([]contender, error) {
			return []contender{consoles[0].replying(), consoles[1].replying()}, nil
		}})...)
	}
}

func answerInPieces(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, strings.Repeat(`data: {"choices":[{"delta":{"content":"purr "}}]}`+"\n\n", 200)+
		`data: {"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":200}}`+"\n\ndata: [DONE]\n\n")
}

func (l *lab) chatConsole(messages int, endpoint string) (c activityConsole, err error) {
	before := len(l.running)
	s, data, err := l.serveState()
	if err == nil {
		err = fillState(s, filepath.Join(data, "catflap.db"), messages/10)
	}
	if err == nil {
		_, err = newPoster(s.address, statePath).callState("web_save_ai_model", fmt.Sprintf(`{"confirm":true,"model":"m","base_url":%q}`, endpoint))
	}
	if l.stopAfter(before); err != nil {
		return c, err
	}
	return l.signedInConsole(data, messages)
}

// replying gives each connection a chat of its own, and reloads it until the reply has ended.
func (c activityConsole) replying() contender {
	var chats atomic.Int64
	return contender{name: fmt.Sprintf("%d rows", c.rows), server: c.server, connect: func() (exchange, error) {
		chat := fmt.Sprintf("http://%s/chats/s%d", c.address, 1+chats.Add(1))
		return func() error {
			for reply, err := c.browser.PostForm(chat+"/reply", url.Values{"content": {"Who rules the harbour?"}}); ; reply, err = c.browser.Get(chat) {
				if err != nil {
					return err
				}
				html, err := io.ReadAll(reply.Body)
				_ = reply.Body.Close()
				last := string(html[max(0, strings.LastIndex(string(html), "<article")):])
				if err == nil && reply.StatusCode == http.StatusOK && strings.Contains(last, "data-follow") {
					continue
				} else if !strings.Contains(last, "9 tokens in, 200 out") {
					return fmt.Errorf("%s gave a %d without a whole reply", chat, reply.StatusCode)
				}
				return nil
			}
		}, nil
	}}
}
