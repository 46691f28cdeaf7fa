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
	matches, finder := map[string]bool{}, regexp.MustCompile(pattern)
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
	text = strings.ReplaceAll(text, "{{.Untranslated}}", "") // A library's detail, which a translation leaves out.
	return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\{\{\.\w+\}\}`).FindAllString(text, -1))))
}

// A message is used when the source spells its id, or a prefix of it that ends in a dot.
func TestNoMessageIsUnusedOrMissing(t *testing.T) {
	literals, english := found(t, `"([a-z_]+\.[a-z0-9_.]*)"`), messages().ids[language.English]
	areas := map[string]bool{}
	for id := range english {
		area, _, _ := strings.Cut(string(id), ".")
		areas[area] = true
		base := strings.TrimSuffix(string(id), ".hint")
		if area != "problem" && !literals[base] && !slices.ContainsFunc(slices.Collect(maps.Keys(literals)), func(literal string) bool {
			return strings.HasSuffix(literal, ".") && strings.HasPrefix(base, literal)
		}) {
			t.Errorf("%s is not used", id)
		}
	}
	translated, fileName := found(t, `\bT\((?:v\.)?ctx, "([^"]+)"[,)]`), regexp.MustCompile(`\.(json|jsonl|yaml|csv|png|svg|md|txt|db|zip|)$`)
	maps.Copy(literals, translated)
	for literal := range literals {
		area, _, _ := strings.Cut(literal, ".")
		looksLikeID := areas[area] && !fileName.MatchString(literal) && !slices.Contains(model.KeyScopes, model.Scope(literal))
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
	for text, want := range map[string]string{
		"should have at least 8 characters":                                         "至少需要 8 个字符",
		`tool spec "file" was not found`:                                            "找不到工具定义“file”",
		"tags.2 → must not be empty":                                                "tags.2 → 不能为空",
		"the registry could not be reached: looking up nacos.invalid: no such host": "无法连接注册中心：找不到主机 nacos.invalid",
		"something new": "something new",
	} {
		if got := Problem(inLanguage("zh-CN,zh;q=0.9"), text); got != want {
			t.Errorf("Problem(%q) = %q, want %q", text, got, want)
		}
	}
}
