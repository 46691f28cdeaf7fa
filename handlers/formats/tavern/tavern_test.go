package tavern_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/tavern"
)

var (
	books = []string{
		`{"entries":{"0":{"uid":0,"key":["a"],"keysecondary":["b"],"selectiveLogic":3,"content":"c","position":4,"order":"7","x":null}}}`,
		`{"name":"n","entries":[{"keys":"a, b","content":"@@activate\nc","position":"before_char","extensions":{"probability":5,"useProbability":true}}]}`,
		`{"spec":"lorebook_v3","data":{"entries":[{"id":1,"keys":[],"content":"@@dont_activate"},{"id":1,"enabled":0,"case_sensitive":true}]}}`,
	}
	cards = []string{
		`{"char_name":"a","char_persona":"b","char_greeting":"c","metadata":{"v":1}}`,
		`{"name":"a","first_mes":"b","spec":"chara_card_v2","data":{"name":"a","tags":"x,y","character_book":` + books[1] + `}}`,
		`{"spec":"chara_card_v3","data":{"name":"a","character_book":null,"extensions":{"nekobot":{"rules":["r"]}}}}`,
	}
)

// behaviour is what decides whether and where an entry appears.
func behaviour(book *tavern.Book) (text string) {
	for _, e := range book.Entries {
		e.Record = model.Record{}
		text += fmt.Sprintf("%+v\n", e)
	}
	return text
}

func FuzzCard(f *testing.F) {
	for _, card := range cards {
		f.Add([]byte(card))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		card, err := tavern.ReadCard(text)
		if err != nil {
			return
		}
		if clean, _ := loose.Clean(text); !bytes.Equal(tavern.WriteCard(&card.Character, card.Book), clean) {
			t.Fatalf("%s came back as %s", clean, tavern.WriteCard(&card.Character, card.Book))
		}
		card.Name, card.Tags = "Edited", []string{"edited"}
		if edited, err := tavern.ReadCard(tavern.WriteCard(&card.Character, card.Book)); err != nil ||
			edited.Name != "Edited" || len(edited.Tags) != 1 || edited.Description != card.Description {
			t.Fatalf("an edit gave %s (%v)", tavern.WriteCard(&card.Character, card.Book), err)
		}
	})
}

func FuzzBook(f *testing.F) {
	for _, book := range books {
		f.Add([]byte(book))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		book, err := tavern.ReadBook(text, "name")
		if err != nil {
			return
		}
		if clean, _ := loose.Clean(text); !bytes.Equal(tavern.WriteBook(book), clean) {
			t.Fatalf("%s came back as %s", clean, tavern.WriteBook(book))
		}
		var c model.Character
		c.Name = "a"
		if card, err := tavern.ReadCard(tavern.WriteCard(&c, book)); err != nil || behaviour(card.Book) != behaviour(book) {
			t.Fatalf("inside a card it became %s (%v)", tavern.WriteCard(&c, book), err)
		} else if out, err := tavern.ReadBook(tavern.WriteBook(card.Book), ""); err != nil || behaviour(out) != behaviour(book) {
			t.Fatalf("out of the card again it became %s (%v)", tavern.WriteBook(card.Book), err)
		}
	})
}

func FuzzPNG(f *testing.F) {
	for _, card := range cards {
		file, err := tavern.JoinPNG([]byte(card), nil)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		card, picture, err := tavern.SplitPNG(file)
		if err != nil {
			return
		}
		joined, err := tavern.JoinPNG(card, file)
		if again, same, _ := tavern.SplitPNG(joined); err != nil || !bytes.Equal(again, card) || !bytes.Equal(same, picture) {
			t.Fatalf("%q came back as %q (%v)", card, again, err)
		}
	})
}

func FuzzChat(f *testing.F) {
	f.Add([]byte("{\"chat_metadata\":{}}\n{\"mes\":\"a\",\"send_date\":\"June 19, 2023 2:20pm\"}\r\n\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		chat, err := tavern.ReadChat(text, "name")
		for i := 0; err == nil && i < len(chat.Messages); i++ {
			if m := chat.Messages[i]; !m.Meta.IsValid() || !model.ValidID(m.ID) {
				t.Fatalf("message %d is %+v", i, m)
			}
		}
	})
}

func TestAV1CardBecomesV2OnlyWhenItMust(t *testing.T) {
	card, err := tavern.ReadCard([]byte(cards[0]))
	if err != nil {
		t.Fatal(err)
	}
	card.FirstMessage = "d"
	if got := string(tavern.WriteCard(&card.Character, nil)); strings.Contains(got, "spec") || !strings.Contains(got, `"char_greeting":"d"`) {
		t.Errorf("a V1 edit gave %s", got)
	}
	card.SystemPrompt = "e"
	if got := loose.Parse(tavern.WriteCard(&card.Character, nil)); got.Text("data.system_prompt")+got.Text("data.name")+got.Text("metadata.v") != "ea1" {
		t.Errorf("a V2 edit gave %s", got.JSON())
	}
}
