package search

import (
	"testing"
	"unicode/utf8"
)

func FuzzQuery(f *testing.F) {
	f.Add("用户喜欢猫，重跑build后正常", `"猫" NOT build*`)
	f.Add("Café ｶﾞｲﾄﾞ ﬁle co\u00adoperate ❤️ 고양이\xff", "cafe\u0301 ガイド")
	f.Fuzz(func(t *testing.T, text, query string) {
		index := NewMemory([]Item{{ID: "found", Body: text}})
		own := Parse(text)
		if !own.Empty() && len(text) <= 500 && len(index.Search(own, 1, nil)) != 1 {
			t.Fatal("the text does not find itself")
		}
		parsed := Parse(query)
		for _, hit := range index.Search(parsed, 1, nil) {
			preview := Preview(text, hit, parsed, 20)
			if !(hit.Score > 0) || (utf8.ValidString(text) && !utf8.ValidString(preview)) {
				t.Fatalf("the hit is %+v, shown as %q", hit, preview)
			}
		}
	})
}
