package macro

import "unicode"

// Language words what a macro puts into a card's prose.
type Language struct {
	// User stands for a person who gave no name.
	User       string
	time, date string
	weekdays   [7]string
}

var (
	english = Language{"User", "3:04 PM", "January 2, 2006",
		[7]string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}}
	chinese = Language{"用户", "15:04", "2006年1月2日",
		[7]string{"星期日", "星期一", "星期二", "星期三", "星期四", "星期五", "星期六"}}
)

// LanguageOf is Chinese for a text that is mostly so, and otherwise English.
func LanguageOf(text string) Language {
	// One Chinese character says about as much as three letters.
	const hanWeight = 3
	lead := 0
	for _, r := range anyMacro.ReplaceAllString(text, "") {
		switch {
		case unicode.Is(unicode.Han, r):
			lead += hanWeight
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			lead -= 2 * hanWeight
		case unicode.IsLetter(r):
			lead--
		}
	}
	if lead > 0 {
		return chinese
	}
	return english
}
