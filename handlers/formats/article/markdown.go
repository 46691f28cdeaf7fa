package article

import (
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Unusable is the error for a sound file that has no text to give, such as a scan.
type Unusable struct{ model.Phrase }

func (u Unusable) Error() string { return u.Text }

var (
	errLocked = Unusable{model.Phrasef("article.locked", "it is encrypted; save a copy without the password")}
	errLong   = Unusable{model.Phrasef("article.long", "its text is longer than the limit of %d MiB", MaxSize>>20)}
)

const blockMarks = "#|```|~~~|<|[-=]+[ \t]*$"

var blockStart = regexp.MustCompile("(?m)^[ \t]*(" + blockMarks + ")")

// literal keeps a line of plain text from being read as a heading, or as the start of a block that would hide one.
func literal(text string) string { return blockStart.ReplaceAllString(text, `\$1`) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// converted makes a document of the Markdown that a reader wrote.
func converted(title, markdown string) (model.Document, error) {
	if len(markdown) > MaxSize {
		return model.Document{}, errLong
	}
	d, err := Text([]byte(markdown))
	d.Title = tidyTitle(title)
	return d, err
}
