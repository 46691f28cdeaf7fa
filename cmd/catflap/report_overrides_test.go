package main

import "testing"

func TestAReportTellsOverridesFromToolsAndNamesUselessKeys(t *testing.T) {
	const server = `
servers:
  - uniqueKey: notes
    keys: [{name: ci, secret: a-key-for-this-test}]
    tools: [{builtin: web_search_memories}]
`
	catflap := install(t)
	wantText(t, catflap.apply(server+"    overrides: [{tool: web_search_memories, as: recall}]\n"),
		"notes/ci: it may call none of the server's tools; they need a scope out of [web.read]")
	wantText(t, catflap.apply(server), "@@ override notes/web_search_memories (gone)\n- as: recall\n")
}
