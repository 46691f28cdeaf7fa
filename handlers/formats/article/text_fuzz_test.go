package article_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/catflap/catflap/handlers/formats/article"
)

func FuzzMarkdownAndSource(f *testing.F) {
	f.Add([]byte("---\ntitle: &a 猫\ntags: [*a]\n---\n# One\n```\n# not a heading\n```\n"))
	f.Add([]byte("\xc3\xfb\xb3\xc6,\xbc\xdb\xb8\xf1\r\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		d, err := article.Markdown(file)
		wantStorable(t, d, err)
		d, err = article.Source(file, "go")
		wantStorable(t, d, err)
		fence, _, _ := strings.Cut(d.Content, "go\n")
		if err == nil && d.Content != "" && strings.Count(d.Content, fence) != 2 {
			t.Errorf("the program ends its fence in %q", d.Content)
		}
		_, body := article.SplitFrontMatter(string(file))
		if len(body) > len(file) {
			t.Errorf("the body grew to %q", body)
		}
		text, ok := article.FromGBK(file)
		if ok && !utf8.Valid(text) {
			t.Errorf("GBK became %q", text)
		}
	})
}
