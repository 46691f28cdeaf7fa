package web

import (
	"testing"

	"github.com/catflap/catflap/db/model"
)

func TestOnlyOurOwnWordsAreCapitalised(t *testing.T) {
	required := model.Phrasef("op.required", "is required")
	for _, test := range []struct {
		phrase model.Phrase
		want   bool
	}{
		{required, true},
		{model.Missing("server", "shop").Translatable(), true},
		{model.Phrasef("joined.phrases", "%s; %s", required, "more"), true},
		{model.NewError(model.InvalidInput, "orderId", required).Translatable(), false},
		{model.Phrasef("account.no_link", "%s has no such link", "alice"), false},
		{model.Phrasef("apply.name_listed_twice", "%q is listed twice", "find"), false},
		{model.Phrasef("imports.format_mcpservers", "mcpServers JSON"), false},
		{model.Verbatim("out of stock"), false},
	} {
		got := opensWithOurWord(inLanguage("en"), test.phrase)
		if got != test.want {
			t.Errorf("%q: got %v", test.phrase, got)
		}
	}
}

func TestACountOfAnySizeIsWorded(t *testing.T) {
	const rest = " not shown; catflap import prints them all."
	for count, want := range map[any]string{
		1: "1 more line is", 1234: "1,234 more lines are", int64(2): "2 more lines are", "1,234": "1,234 more lines are",
	} {
		got := T(inLanguage("en"), "import.more", "Count", count)
		if got != want+rest {
			t.Errorf("%#v gives %q", count, got)
		}
	}
}
