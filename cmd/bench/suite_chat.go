package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
)

// The chat pages, and whole replies from a model that answers at once, on 1,000,000 messages beside
// a tenth as many. Half of the messages are in the chat s1.
func init() {
	suites["chat"] = func(l *lab) error {
		endpoint := httptest.NewServer(http.HandlerFunc(answerInPieces))
		defer endpoint.Close()
		withModel := func(messages int) (string, error) {
			data, err := l.stateData(messages)
			if err != nil {
				return "", err
			}
			return data, finish(l.command(l.binary, "call", "--data", data, "web_save_ai_model",
				fmt.Sprintf(`{"confirm":true,"model":"m","base_url":%q}`, endpoint.URL)))
		}
		return l.compareSizes(1_000_000, withModel, showing("/chats", "/chats/s", flat), showing("/chats/s1", "Older",
			flat),
			showing("/chats/s1?page=20", "Newer", flat), growing{
				"A reply of 200 tokens, until it shows", flat, replying,
			})
	}
}

func answerInPieces(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, strings.Repeat(`data: {"choices":[{"delta":{"content":"purr "}}]}`+"\n\n", 200)+
		`data: {"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":200}}`+
		"\n\ndata: [DONE]\n\n")
}

// replying gives each connection a chat of its own, and reloads it until the reply has ended.
func replying(c console, number int) exchange {
	chat := fmt.Sprintf("http://%s/chats/s%d", c.address, 2+number)
	return func() error {
		html, err := readPage(c.browser.PostForm(chat+"/reply", url.Values{"content": {"Who rules the harbour?"}}))
		for ; err == nil; html, err = readPage(c.browser.Get(chat)) {
			last := html[max(0, strings.LastIndex(html, "<article")):]
			if strings.Contains(last, "data-follow") {
				continue
			} else if !strings.Contains(last, "9 tokens in, 200 out") {
				return fmt.Errorf("%s does not show a whole reply", chat)
			}
			return nil
		}
		return err
	}
}
