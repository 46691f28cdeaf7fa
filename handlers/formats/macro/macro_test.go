package macro

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var evening = Values{
	Character: "Mimi", User: "{{char}}", Language: english, Now: time.Date(2030, 1, 31, 18, 5, 0, 0, time.UTC),
}

func TestFill(t *testing.T) {
	for text, want := range map[string]string{
		"{{Char}}, {{ char }}, <BOT>, {{{char}}}":         "Mimi, Mimi, Mimi, {Mimi}",
		"{{user}} <user>":                                 "{{char}} {{char}}",
		"{{time}} on {{weekday}}, {{date}}":               "6:05 PM on Thursday, January 31, 2030",
		"{{isodate}} {{isotime}} {{time_UTC+8}}":          "2030-01-31 18:05 2:05 AM",
		"a\r\n\n{{trim}}\nb{{newline}}c{{noop}}":          "ab\nc",
		"a{{// of {{char}}\n}}b{{// { }}c{{comment: no}}": "abc",
		"{{random:{{char}} waves}} {{roll:3d1+2}}":        "Mimi waves 5",
		"{{setvar::who::{{char}}}} {{roll:0}} {{random}}": "{{setvar::who::Mimi}} {{roll:0}} {{random}}",
		`{{}} {{user.name}} {"a":{"b":1}} <b> {{char`:     `{{}} {{user.name}} {"a":{"b":1}} <b> {{char`,
	} {
		got := evening.Fill(text)
		if got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestChanceChangesByTheTurnOrTheChat(t *testing.T) {
	for text, want := range map[string][]string{
		`{{random: a, b\, c}}`: {"a", "b, c"},
		"{{random::a,b:: c}}":  {" c", "a,b"},
		"{{random:a,}}":        {"", "a"},
		"{{roll d3}}":          {"1", "2", "3"},
	} {
		seen := map[string]bool{}
		picked := map[string]bool{}
		v := evening
		for turn := range 50 {
			v.Turn = strconv.Itoa(turn)
			seen[v.Fill(text)] = true
			picked[v.Fill("{{pick:a,b,c}}")] = true
		}
		got := slices.Sorted(maps.Keys(seen))
		if !slices.Equal(got, want) || len(picked) != 1 {
			t.Errorf("%q gave %q, want %q; one chat picked %v", text, got, want, picked)
		}
	}
}

func TestDatesAreInTheLanguageOfTheCard(t *testing.T) {
	for card, want := range map[string]string{
		"{{user}}，你好": "2030年1月31日", "Call me 李白, my friend.": "January 31, 2030", "私は猫です": "January 31, 2030",
	} {
		v := evening
		v.Language = LanguageOf(card)
		got := v.Fill("{{date}}")
		if got != want {
			t.Errorf("a card that says %q is told %q, want %q", card, got, want)
		}
	}
}

func TestACardsFieldsAreRepeatedWithinBounds(t *testing.T) {
	v := evening
	v.Card = &Card{Description: "{{char}} is {{description}}", Scenario: "A roof"}
	got := v.Fill("{{Description}}|{{personality}}|{{scenario}}|{{scenario:x}}")
	if got != "Mimi is {{description}}||A roof|{{scenario:x}}" {
		t.Errorf("got %q", got)
	}
	v.Card = &Card{Description: strings.Repeat("x", maxRepeated/2)}
	got = v.Fill(strings.Repeat("{{description}}", 3))
	if strings.TrimLeft(got, "x") != "{{description}}" {
		t.Errorf("three halves of the bound became %d bytes", len(got))
	}
}
