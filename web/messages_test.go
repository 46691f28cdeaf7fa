package web

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"

	"github.com/catflap/catflap/db/model"
)

func inLanguage(tag string) context.Context {
	return WithPage(context.Background(), &Page{Language: MatchLanguage(tag)})
}

// found lists the first group of each match in the console's hand-written source.
func found(t *testing.T, pattern string) map[string]bool {
	t.Helper()
	matches := map[string]bool{}
	finder := regexp.MustCompile(pattern)
	for _, glob := range []string{"*.templ", "*.go", "../handlers/console/*.go"} {
		names, _ := filepath.Glob(glob)
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "_templ.go") {
				continue
			}
			source, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range finder.FindAllSubmatch(source, -1) {
				matches[string(match[1])] = true
			}
		}
	}
	return matches
}

func TestEveryLanguageHasEveryMessageWithTheSamePlaceholders(t *testing.T) {
	english := messages().ids[language.English]
	for _, spoken := range Languages[1:] {
		other := messages().ids[spoken.Tag]
		for id, text := range english {
			if other[id] == "" {
				t.Errorf("%s has no %s", spoken.Tag, id)
			} else if want, got := placeholders(text), placeholders(other[id]); !slices.Equal(want, got) {
				t.Errorf("%s has %v in English, and %v in %s", id, want, got, spoken.Tag)
			}
		}
		for id := range other {
			if english[id] == "" {
				t.Errorf("English has no %s", id)
			}
		}
	}
}

func placeholders(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\{\{\.\w+\}\}`).FindAllString(text, -1))))
}

// A message is used when the source spells its id, or a prefix of it that ends in a dot.
func TestNoMessageIsUnusedOrMissing(t *testing.T) {
	literals := found(t, `"([a-z_]+\.[a-z0-9_.]*)"`)
	english := messages().ids[language.English]
	areas := map[string]bool{}
	for id := range english {
		area, _, _ := strings.Cut(string(id), ".")
		areas[area] = true
		base := strings.TrimSuffix(string(id), ".hint")
		if !literals[base] && !slices.ContainsFunc(slices.Collect(maps.Keys(literals)), func(literal string) bool {
			return strings.HasSuffix(literal, ".") && strings.HasPrefix(base, literal)
		}) {
			t.Errorf("%s is not used", id)
		}
	}
	translated := found(t, `\bT\((?:v\.)?ctx, "([^"]+)"[,)]`)
	// A control takes its field's name, which is no message, and then its label.
	fieldNames := found(t, `@f\.\w+\("([^"]+)", "`)
	maps.Copy(translated, found(t, `@f\.Text(?:Area)?\("[^"]+", "([^"]+)"[,)]`))
	fileName := regexp.MustCompile(`\.(json|jsonl|yaml|csv|png|svg|md|txt|db|zip|)$`)
	maps.Copy(literals, translated)
	for literal := range literals {
		area, _, _ := strings.Cut(literal, ".")
		looksLikeID := areas[area] && !fieldNames[literal] && !fileName.MatchString(literal) &&
			!slices.Contains(model.KeyScopes, model.Scope(literal))
		if (looksLikeID || translated[literal]) && english[Msg(literal)] == "" {
			t.Errorf("there is no message %s", literal)
		}
	}
}

func TestEveryIconIsDrawn(t *testing.T) {
	for name := range found(t, `(?:@Icon\(|@Empty\(|Icon: |@(?:LinkButton|IconLink|ActionButton)\("[^"]*", )"([^"]+)"`) {
		if icons[IconName(name)] == "" {
			t.Errorf("there is no icon %s", name)
		}
	}
}

func TestProblemsAreTranslatedWithTheirDetails(t *testing.T) {
	empty := model.Invalid("2", "console.empty", "must not be empty")
	for want, problem := range map[string]any{
		"找不到工具定义“file”":     model.Missing("tool spec", "file"),
		"tags.2 → 不能为空":     model.Within("tags", empty),
		"无法解析：2 → 不能为空":     model.Problemf("console.unreadable", "cannot be read: %s", empty),
		"something new":     model.Phrasef("later.release", "something new"),
		"must not be empty": model.Verbatim("must not be empty"),
	} {
		got := Translate(inLanguage("zh-CN,zh;q=0.9"), model.PhraseOf(problem))
		if got != want {
			t.Errorf("%q is translated as %q, want %q", problem, got, want)
		}
	}
}
