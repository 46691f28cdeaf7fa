package toolrank

import (
	"unicode/utf8"

	"github.com/catflap/catflap/db/search"
)

// rootLetters is how many first letters make two words kin, as "finance" and "financial" are though
// their stems differ.
const rootLetters = 5

// The marks keep roots and families apart from words in the index.
const rootMark, familyMark = "1", "2"

// families are everyday words for much the same thing. Unlike those of spelledOut they stay different words,
// so a tool that has the very word still comes first.
var families = byStem(map[string]string{
	"buy": "buy purchase shop", "price": "price cost", "discount": "discount coupon deal promo",
	"payment": "payment invoice bill", "money": "money currency", "crypto": "crypto cryptocurrency",
	"company": "company business firm", "customer": "customer client", "job": "job career employment hiring vacancy",
	"law": "law legal", "task": "task todo reminder", "event": "event meeting appointment calendar",
	"mail": "mail email", "chat": "chat talk conversation", "site": "site website webpage", "error": "error bug fault",
	"photo": "photo picture image photograph", "chart": "chart graph diagram plot", "film": "film movie",
	"music": "music song playlist", "paper": "paper publication academic scholarly",
	"course": "course lesson class tutorial", "rewrite": "rewrite rephrase paraphrase",
	"advice": "advice recommend suggest", "trip": "trip travel vacation holiday journey",
	"house": "house home apartment property", "car": "car vehicle automobile", "food": "food meal recipe dish",
	"child": "child children kid", "soccer": "soccer football", "weather": "weather forecast",
})

// roots gives the start of each word that is long enough.
func roots(words []string) (found []string) {
	for _, word := range words {
		if len(word) >= rootLetters && utf8.RuneCountInString(word) == len(word) && word[0] > '9' {
			found = append(found, rootMark+word[:rootLetters])
		}
	}
	return found
}

// familiesOf gives the family of each word that has one.
func familiesOf(words []string) (found []string) {
	for _, word := range words {
		family := families[search.Stem(word)]
		if family != "" {
			found = append(found, familyMark+family)
		}
	}
	return found
}
