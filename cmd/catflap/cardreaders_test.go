package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestOtherProgramsReadAnExportedCard(t *testing.T) {
	t.Parallel()
	needTypeScript(t)
	_, err := os.Stat(filepath.Join(clientsDir, "node_modules", "character-card-utils"))
	apptest.Need(t, "npm install in "+clientsDir, err)
	i := install(t)
	create := func(operation, arguments string) string {
		return regexp.MustCompile(`_id": "([^"]+)"`).FindStringSubmatch(i.run("call", operation, arguments))[1]
	}
	character := create("web_create_character", `{"name":"领航员"}`)
	for _, name := range []string{"Harbour", "Rigging"} {
		book := create("web_create_world_book", `{"name":"`+name+`","character_ids":"`+character+`","enabled":false}`)
		create("web_add_world_book_entry", `{"book_id":"`+book+`","content":"Horn","entry_type":"rule",`+
			`"keywords":"fog,night","match_mode":"all","secondary_keys":"sea"}`)
	}
	card := i.file("card.json", i.run("export", "card", character))
	read, err := exec.CommandContext(t.Context(), "node", filepath.Join(clientsDir, "read-card.mjs"), card).CombinedOutput()
	const want = `["v2","领航员","Harbour",[[["fog"],["night","sea"],"Horn"]]]`
	if err != nil || strings.TrimSpace(string(read)) != want {
		t.Errorf("the readers gave %s (%v)", read, err)
	}
}
