package httptool

import (
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzLinkHeader(f *testing.F) {
	f.Add("a,b;rel=next", `<https://a.invalid/?p=9>; rel="last"`)
	f.Add("猫>", `</a.css>; title="a, b"; REL = preload`)
	f.Fuzz(func(t *testing.T, cursor, others string) {
		address := "<https://a.invalid/?cursor=" + url.QueryEscape(cursor) + ">"
		next := address + `; rel="next"`
		for _, header := range []string{next + ", " + others, address + "; rel=prev, " + next + ", " + others} {
			links := pagingLink.FindAllString(header, -1)
			if len(links) == 0 || links[0] != next {
				t.Errorf("%q gives %q", header, links)
			}
		}
	})
}

func FuzzCharset(f *testing.F) {
	f.Add([]byte("<?xml version='1.0' encoding='GBK'?><a>\xc3\xa8</a>"), "text/xml")
	f.Add([]byte("<meta charset=shift_jis>\x94\x4c"), "text/html")
	f.Add([]byte("\xff\xfe+s"), "text/plain; charset=utf-8")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		mediaType, _, _ := strings.Cut(contentType, ";")
		text, ok, err := toUTF8(body, mediaType, contentType)
		if ok && err == nil && !utf8.Valid(text) {
			t.Errorf("%q in %s became %q", body, contentType, text)
		}
	})
}
