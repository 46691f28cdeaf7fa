package agent_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/agent/agenttest"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestAMessageIsFoundByItsNeighborsAndSender(t *testing.T) {
	t.Parallel()
	script(t, apptest.Start(t), agenttest.IDs{}, [][3]string{
		{"web_create_session", `{"name":"a"}`, `{"session_id":"$a"}`},
		{"web_create_session", `{"name":"b"}`, `{"session_id":"$b"}`},
		{"web_send_message", `{"session_id":"$a","sender":"Ann","content":"Your favourite dish?"}`, `{"message_id":"$q"}`},
		{"web_send_message", `{"session_id":"$b","content":"In another chat"}`, `{}`},
		{"web_send_message", `{"session_id":"$a","role":"system","content":"Unseen"}`, `{}`},
		{"web_send_message", `{"session_id":"$a","sender":"小明","content":"Dumplings"}`, `{"message_id":"$reply"}`},
		{"web_search_messages", `{"query":"favourite dish"}`, `{"results":[{"message_id":"$q"},{"message_id":"$reply"}]}`},
		{
			"web_search_messages", `{"query":"dish","neighbors":2}`,
			`{"results":[{"message_id":"$q","before":null,"after":[{"message_id":"$reply","preview":"Dumplings"}]}]}`,
		},
		{"web_search_messages", `{"query":"小明","neighbors":1}`, `{"results":[{"before":[{"sender":"Ann"}]}]}`},
		{"web_search_messages", `{"query":"user"}`, `{"count":0}`},
	}...)
}

func TestALongMessageKeepsItsQuestion(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	apptest.Do(app, agent.AddMemory{Title: "过敏", Content: "用户对青霉素过敏"})
	for _, length := range []int{370, 3000, 9000} {
		var filler strings.Builder
		for i := range length {
			filler.WriteRune(rune(0x5000 + i*7%5003))
		}
		const question = "我能用青霉素吗？"
		text := filler.String()
		for _, message := range []string{text + question, question + text, text[:900] + "。" + question + text} {
			built := apptest.Do(app, agent.BuildContext{Message: message})
			found := apptest.Do(app, agent.SearchMemories{Search: agent.Search{Query: message}})
			if !strings.Contains(built.Prompt, "青霉素过敏") || found.Count != 1 {
				t.Errorf("%d characters: %d found, and the prompt %q", length, found.Count, built.Prompt)
			}
		}
	}
}

var serverManual = `# Server

- [bodyLimit](#bodylimit)
- [Timeouts](#timeouts)

## Options

### ` + "`bodyLimit`" + `

The largest payload that is accepted.

~~~sh
# not a heading
~~~

Timeouts
--------

A payload must arrive within a minute. ` + strings.Repeat("Slow clients are cut off. ", 20) + `
A user may see ERR4012 on a live system.
`

func TestKnowledgeIsSplitByItsHeadings(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	apptest.Do(app, agent.AddKnowledge{Title: "Server", Content: serverManual, Source: "server.md"})
	const limit = `"heading":"Server > Options > bodyLimit"`
	script(t, app, agenttest.IDs{}, [][3]string{
		{"web_search_knowledge", `{"query":"bodyLimit"}`, `{"results":[{` + limit + `,"source":"server.md","more":null}]}`},
		{"web_search_knowledge", `{"query":"heading"}`, `{"results":[{` + limit + `}]}`},
		{"web_search_knowledge", `{"query":"options"}`, `{"results":[{` + limit + `}]}`},
		{
			"web_search_knowledge", `{"query":"payload minute arrive largest","top_k":1}`,
			`{"results":[{` + limit + `,"more":[{"heading":"Server > Timeouts"}]}]}`,
		},
		{"web_search_knowledge", `{"query":"payload minute arrive largest","max_passages":1}`, `{"results":[{"more":null}]}`},
		{"web_build_context", `{"message":"Which bodyLimit and timeouts?"}`, `{"pieces":[{},{"source":"server.md"}]}`},
		{"web_build_context", `{"message":"What is ERR4012?"}`, `{"pieces":[{"heading":"Server > Timeouts"}]}`},
		{"web_build_context", `{"message":"Does a payload live?"}`, `{"pieces":[{` + limit + `}]}`},
		{"web_add_memory", `{"title":"Rocket","content":"Its payload is a live cat"}`, `{}`},
		{"web_build_context", `{"message":"Does a payload live?"}`, `{"pieces":[{"kind":"memory"}]}`},
		{"web_build_context", `{"message":"Where do I live?","max_memories":0}`, `{"prompt":""}`},
		{"web_build_context", `{"message":"My train should arrive in a minute or so, says the driver"}`, `{"prompt":""}`},
	}...)
}
