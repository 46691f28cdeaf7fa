package web

import (
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/a-h/templ"
)

var anyTag = regexp.MustCompile(`<[^>]*>`)

// shownText is what a reader sees of a component.
func shownText(t *testing.T, c templ.Component) string {
	var page strings.Builder
	if err := c.Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return html.UnescapeString(anyTag.ReplaceAllString(page.String(), ""))
}

func randomText(r *rand.Rand, pieces, separators []string) string {
	text := pieces[r.IntN(len(pieces))]
	for range r.IntN(8) {
		text += separators[r.IntN(len(separators))] + pieces[r.IntN(len(pieces))]
	}
	return text
}

func TestEverydayMarksAreText(t *testing.T) {
	pieces := []string{
		"每次1~2片", "每日2~3次", "尺寸30*20*10", "好呀~主人~", "好呀~~主人~~", "new/*.log", "old/*.bak", "__init__.py", "~5 km",
		"30厘米*20厘米*10厘米", "体积=长*宽*高", "a*b*c", "2**8", "src/**/a", "(a+b)*(c+d)", "snake_case_name", "~/.config", "2 * 3",
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := randomText(r, pieces, []string{"，", "。", ", ", " ", "\n"})
		got := strings.TrimSpace(shownText(t, Markdown(text)))
		if got != text {
			t.Fatalf("%q is shown as %q", text, got)
		}
	}
}

func TestPlainTextAndPiecesLoseNothing(t *testing.T) {
	marks := strings.Fields("* ** _ __ ~ ~~ ` ``` # [a](b) ![ <b> &amp; \\ | --- 1. 7) > - a 片 30")
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		text := randomText(r, marks, []string{"", " ", "\n", "\n\n"})
		for _, shown := range [][2]string{
			{shownText(t, documentText("notes.TXT", text)), text},
			{shownText(t, withMatches("片 30", documentPiece("notes.txt", "片", text))), text},
			{shownText(t, withMatches("片 30", documentPiece("notes.md", "片", "a"+text))), "a" + text},
		} {
			if shown[0] != shown[1] {
				t.Fatalf("%q is shown as %q", shown[1], shown[0])
			}
		}
	}
}

func TestOnlyTheHeadingsOfAPDFAreMarkup(t *testing.T) {
	got := shownText(t, documentText("a.pdf", "## Page 1\n\n1. *a*\n3. `b`\n\\# c\n\\\\host\\d"))
	want := "Page 1" + "1. *a*\n3. `b`\n# c\n\\\\host\\d"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPieceLeavesOutFrontMatterThatDidNotMatch(t *testing.T) {
	const text = "---\nauthor: harbour\n---\n# Nets\nMend them."
	for _, c := range [][3]string{
		{"", text, "Nets\nMend them."}, {"mend", text, "Nets\nMend them."}, {"harbour", text, text},
		{"", "---\nauthor: har...", ""}, {"", "---\nA rule above.", "---\nA rule above."},
	} {
		got := documentPiece("a.md", c[0], c[1])
		if got != c[2] {
			t.Errorf("%q, searched for %q, is shown as %q", c[1], c[0], got)
		}
	}
}

func TestOnlyAMarkdownFilesLinesAreJoined(t *testing.T) {
	for source, want := range map[string]int{"docs/cats.md": 1, "CATS.MD": 1, "": 2} {
		var page strings.Builder
		if err := documentText(source, "Cats\nnap.\\\nDogs bark.").Render(t.Context(), &page); err != nil {
			t.Fatal(err)
		}
		if strings.Count(page.String(), "<br>") != want {
			t.Errorf("%q gives %s, want %d line breaks", source, page.String(), want)
		}
	}
}
