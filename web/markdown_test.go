package web

import (
	"strings"
	"testing"
)

func TestMarkdown(t *testing.T) {
	const rel = ` rel="nofollow noreferrer"`
	long := strings.Repeat("*a* ", maxMarkdown/4)
	for source, want := range map[string]string{
		"# Cats\n**nap**\n~~work~~":                  "<h2>Cats</h2>\n<p><strong>nap</strong><br>\n<del>work</del></p>",
		"**注意：**小心，她说*“好”*就走了":                       "<p><strong>注意：</strong>小心，她说<em>“好”</em>就走了</p>",
		"*笑*你好*摸摸头*，共**30**元，__very good__":          "<p><em>笑</em>你好<em>摸摸头</em>，共<strong>30</strong>元，<strong>very good</strong></p>",
		"1. a\n1. b\n5. c":                           "<li>a</li>\n<li>b</li>\n<li value=\"5\">c</li>",
		`\*a\* C:\\b`:                                `<p>*a* C:\b</p>`,
		">a\n\n> 1":                                  "<blockquote>\n<p>a</p>\n</blockquote>\n<blockquote>\n<p>1</p>",
		"*(smiles)* (*a*) **_b_**":                   "<em>(smiles)</em> (<em>a</em>) <strong><em>b</em></strong>",
		"[a]\n\n[a]: https://cat.example":            `<a href="https://cat.example"`,
		"| a |\n|-|\n| `b\\|c` |":                    "<td><code>b|c</code></td>",
		"长 * 宽，高*":                                   "<p>长 * 宽，高*</p>",
		"| a |\n|--:|\n| 1 |":                        `<td align="right">1</td>`,
		"```html\n<b>\n```":                          `<pre><code class="language-html">&lt;b&gt;`,
		"<script>alert(1)</script>":                  "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"a <img src=x onerror=alert(1)> <!-- b -->":  "<p>a &lt;img src=x onerror=alert(1)&gt; &lt;!-- b --&gt;</p>",
		"[a](https://cat.example/?b=1&c=2)":          `<p><a href="https://cat.example/?b=1&amp;c=2"` + rel + `>a</a></p>`,
		"see www.cat.example":                        `<a href="http://www.cat.example"` + rel + `>`,
		"[*a*](JavaScript:alert(1))":                 "<p><em>a</em></p>",
		"[a](java&#115;cript:alert(1))":              "<p>a</p>",
		"[a]\n\n[a]: data:text/html,x":               "<p>a</p>",
		"[a](/users) [b](//cat.example)":             "<p>a b</p>",
		"<javascript:alert(1)>":                      "<p>javascript:alert(1)</p>",
		"![cat](https://cat.example/a.png)":          `<p><a href="https://cat.example/a.png"` + rel + ` class="image">cat</a></p>`,
		"![](<https://cat.example/\"a.png>)":         `class="image">https://cat.example/&quot;a.png</a>`,
		"![cat](/characters/1/avatar)":               "<p>cat</p>",
		"[![a](http://b.example)](http://c.example)": `<p><a href="http://c.example"` + rel + `>a</a></p>`,
		long + "<b>":                                 `<div class="markdown prewrap">` + long + "&lt;b&gt;</div>",
	} {
		var got strings.Builder
		if err := Markdown(source).Render(t.Context(), &got); err != nil || !strings.Contains(got.String(), want) {
			t.Errorf("%.80q gave %.200q, %v; want %.200q", source, got.String(), err, want)
		}
	}
}

func TestTextThatOnlyLooksLikeMarkupKeepsEveryCharacter(t *testing.T) {
	for _, source := range []string{
		`路径 C:\Users\_temp\*.txt 和 \\server\share\#1`, `^\d+\.\d+$ or a\<b\c>`, "^_^ 和 (*^▽^*) 和 (*>_<*) 和 -_-",
		"SELECT count(*), sum(*) FROM t", "web_* and registry_*", ">38.5℃ 请就医", ">=3 天", "见[说明](附录A)，rows[i](x), f[0]()",
		"[注意]: 不要空腹服用", "[Alice]: hello.", "| a | b |\n|---|---|\n| 1 | x | y |",
	} {
		got := strings.TrimSpace(shownText(t, Markdown(source)))
		if got != source {
			t.Errorf("%q is shown as %q", source, got)
		}
	}
}

func TestMarkdownThatWouldStallTheParserIsShownAsItIs(t *testing.T) {
	many := strings.Repeat
	for _, source := range []string{
		many(">", 5000), many("1. ", 5000) + "a", many("[a](", 10_000), many("*a_\n", 20_000),
		many("|a", 5000) + "\n" + many("|-", 5000) + many("\na", 5000), "[a]: http://" + many("a", 50_000) + "\n\n" + many("[a]\n", 5000),
	} {
		if cheapToParse(source) {
			t.Errorf("%.20q would be parsed", source)
		}
	}
	prose := many(
		"## Title\n\n"+many("Words and [a link](https://a.example). ", 20)+"\n\n| a | b |\n|---|---|\n\n",
		150,
	)
	if !cheapToParse(prose) {
		t.Error("ordinary prose would not be parsed")
	}
}
