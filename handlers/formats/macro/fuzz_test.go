package macro

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzFill(f *testing.F) {
	f.Add("{{char}} <USER>\n{{trim}}\n{{random:a\\,b,{{user}}}} {{pick::猫::狗}}")
	f.Add("{{roll:2d6+1}} {{roll 99999999999d0}} {{time_UTC-9}} {{// a } b}} {{unknown {{date}}}}")
	f.Fuzz(func(t *testing.T, text string) {
		values := Values{Character: "Mimi", User: "林", Language: LanguageOf(text), Chat: "chat", Turn: "1"}
		filled := values.Fill(text)
		switch {
		case filled != values.Fill(text):
			t.Errorf("%q reads differently within one turn", text)
		case len(filled) > 4*len(text), utf8.ValidString(text) && !utf8.ValidString(filled):
			t.Errorf("%q became %q", text, filled)
		case !strings.Contains(text, "{{") && !strings.Contains(text, "<") && filled != text:
			t.Errorf("%q has no macro, and became %q", text, filled)
		}
	})
}
