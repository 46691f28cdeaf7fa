package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestImportedLoreIsMatchedAndExported(t *testing.T) {
	i := install(t)
	lore := i.file("Harbour.JSON",
		`{"entries":{"0":{"uid":0,"key":["/fo+g/i"],"keysecondary":["day"],"selectiveLogic":2,"content":"Sound the `+
			`horn","odd":1}}}`)
	report := i.run("import", lore, "--dry-run", "--namespace", "bots")
	if !strings.HasPrefix(report, "created") {
		t.Errorf("the preview is %q", report)
	}
	id := regexp.MustCompile(`created +world book +Harbour \[(\w+)\]`).FindStringSubmatch(i.run("import", lore,
		"--namespace", "bots"))
	if id == nil {
		t.Fatal("the book was not created after its preview")
	}
	book := i.run("export", "lorebook", id[1], "--namespace", "bots")
	if !strings.Contains(book, `"odd": 1`) {
		t.Errorf("the export is %s", book)
	}
	i.fail("was not found", "export", "lorebook", id[1])
	i.fail("nothing was imported: cut.json: the JSON is cut short", "import", i.file("cut.json", `{"entries":`))

	chat := regexp.MustCompile(`"session_id": "([^"]+)"`).FindStringSubmatch(i.run("call", "web_create_session",
		"--namespace", "bots"))[1]
	for message, want := range map[string]bool{"FOOOG tonight": true, "fog all day": false} {
		context := i.run("call", "web_build_context", `{"session_id":"`+chat+`","message":"`+message+`"}`,
			"--namespace", "bots")
		if strings.Contains(context, "Sound the horn") != want {
			t.Errorf("for %q the context is %s", message, context)
		}
	}
}
