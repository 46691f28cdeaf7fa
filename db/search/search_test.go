package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func idsOf(hits []Hit) string {
	var ids []string
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return strings.Join(ids, " ")
}

func TestWhatAQueryFinds(t *testing.T) {
	for _, c := range []struct {
		text          string
		finds, misses []string
	}{
		{
			"用户喜欢猫，重跑build后正常", []string{
				"喜欢", "猫", "build", "猫?", "ＢＵＩＬＤ", "他的猫叫什么名字？", `"猫`, "NOT build*",
			}, []string{"狗", "，", "", "*"},
		},
		{"The deployments were running happily", []string{
			"deploy", "deploym", "DEPLOYING", "runs", "runni", "ha", "happil", "the",
		},
			[]string{"ploy", "h", "the dog", "hap with four other words"}},
		{
			"Café Straße Łódź İstanbul naïve", []string{"cafe", "cafe\u0301", "STRASSE", "lodz", "istanbul", "NAIVE"},
			[]string{"ve"},
		},
		{"ＡＰＩ ｖ２ ﬁle co\u00adoperate", []string{"api", "v2", "file", "cooperate"}, []string{"v3"}},
		{"Ёлка ΟΔΌΣ", []string{"елка", "οδος"}, nil},
		{"ｶﾞｲﾄﾞを読むサーバー", []string{"ガイド", "カ\u3099", "読", "サーバー"}, []string{"カ"}},
		{"고양이를 좋아해요", []string{"고양이", "양", "\u1100\u1169"}, []string{"강"}},
		{"ฉันชอบแมว", []string{"แมว"}, nil},
		{"my 🐈 says ❤️", []string{"🐈", "❤"}, []string{"🐕"}},
		{
			"user_id=42; DROP TABLE\x00x\xffy", []string{"user", "42", "id:42", "(table", "y"},
			[]string{"%", "_", "\x00", "\xff"},
		},
		{"我的", []string{"的"}, []string{"的猫"}},
		{"it is", []string{"IT"}, nil},
	} {
		index := NewMemory([]Item{{ID: "found", Body: c.text}})
		for _, query := range slices.Concat(c.finds, c.misses) {
			got := len(index.Search(Parse(query), 5, nil)) == 1
			if got != slices.Contains(c.finds, query) {
				t.Errorf("%q in %q: found is %v", query, c.text, got)
			}
		}
	}
}

func TestRanking(t *testing.T) {
	filler := strings.Repeat("Nothing much happens on this line. ", 300)
	for query, items := range map[string][2]Item{
		"backup":          {{Title: "Backup", Body: "how to keep data"}, {Title: "Data", Body: "how to keep backup"}},
		"cat":             {{Body: "a cat"}, {Body: "a catalog"}},
		"conf":            {{Title: "Configure", Body: "server"}, {Title: "Server", Body: "configure"}},
		"上海":              {{Body: "我在上海"}, {Body: "我在海上"}},
		"海上":              {{Body: "在海上啊"}, {Body: "在海，上啊"}},
		"rotate key":      {{Body: filler + "rotate the key. " + filler}, {Body: "rotate " + filler + "key"}},
		"user profile":    {{Title: "getUserProfile"}, {Title: "list_users"}},
		"http server":     {{Title: "startHTTPServer"}, {Title: "stop-server"}},
		"cat dog and dog": {{Body: "dog"}, {Body: "cat"}},
	} {
		items[0].ID = "better"
		items[1].ID = "worse"
		got := idsOf(NewMemory([]Item{items[1], items[0]}).Search(Parse(query), 5, nil))
		if got != "better worse" {
			t.Errorf("%q gives %q", query, got)
		}
	}
}

func TestPreview(t *testing.T) {
	english := strings.Repeat("The gateway logs each call. ", 200)
	chinese := strings.Repeat("网关记录每次调用。", 200)
	for _, c := range []struct{ body, query, want string }{
		{"Short text.", "short", "Short text."},
		{
			english + "Keys are rotated monthly. " + english, "rotating gateway keys",
			"...Keys are rotated monthly. The gateway logs each call. The...",
		},
		{english + "Last words.", "words", "...The gateway logs each call. Last words."},
		{english, "title", "The gateway logs each call. The gateway logs each call. The..."},
		{
			chinese + "密钥每月轮换一次。" + chinese, "密钥多久轮换？",
			"...网关记录每次调用。网关记录每次调用。密钥每月轮换一次。网关记录每次调用。网关记录每次调用。网关记录每次调用。网关记录每次...",
		},
	} {
		q := Parse(c.query)
		hits := NewMemory([]Item{{Title: "title", Body: c.body}}).Search(q, 1, nil)
		got := Preview(c.body, hits[0], q, 60)
		if got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.query, got, c.want)
		}
	}
}

// Wherever a word stands in whatever text, it is found, and its passage and preview show it.
func TestAnyWordIsFoundAndShown(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{
		" ", " ", ". ", "\r\n", "。", "猫", "犬", "running", "é", "\u0301", "ｶﾞ", "㍿", "ﷺ", "½", "한", "🐈", "\u200d",
		"\x00", strings.Repeat("x", 90),
	}
	noise := func() string {
		var text strings.Builder
		for range random.IntN(1 + random.IntN(1500)) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 150 {
		needle := []string{"Needle", "鲸鱼"}[random.IntN(2)]
		limit := 10 + random.IntN(300)
		body := noise() + " " + needle + " " + noise()
		q := Parse(needle)
		index := NewMemory([]Item{{Title: noise(), Body: body}})
		hits := index.Search(q, 5, nil)
		if len(hits) != 1 || !strings.Contains(hits[0].In(body), needle) {
			t.Fatalf("%q in %q: %v", needle, body, hits)
		}
		preview := strings.TrimSuffix(strings.TrimPrefix(Preview(body, hits[0], q, limit), ellipsis), ellipsis)
		if !strings.Contains(preview, needle) || !strings.Contains(body, preview) || !utf8.ValidString(preview) ||
			utf8.RuneCountInString(preview) > limit {
			t.Fatalf("the preview of %q, in %d characters, is %q", needle, limit, preview)
		}
		other := Parse(noise())
		for _, hit := range index.Search(other, 1, nil) {
			preview := Preview(body, hit, other, limit)
			if utf8.RuneCountInString(preview) > limit+2*len(ellipsis) {
				t.Fatalf("a preview of %d characters is %q", limit, preview)
			}
		}
		covered := 0
		for _, passage := range Decode(Analyze("", body).Encode()).Passages {
			if passage.Start > covered {
				t.Fatalf("no passage holds byte %d of %q", covered, body)
			}
			covered = passage.End
		}
		if covered != len(body) {
			t.Fatalf("the passages end at %d of %d", covered, len(body))
		}
	}
}

func TestEveryMatchComesOnceAndInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	scores := Scores{make([]float32, PageSize), nil, make([]float32, PageSize)}
	var want []scored
	for number, page := range scores {
		for at := range page {
			page[at] = float32(random.IntN(20))
			if page[at] > 0 {
				want = append(want, scored{number*PageSize + at, page[at]})
			}
		}
	}
	slices.SortFunc(want, better)
	got := slices.Collect(scores.descending())
	if !slices.Equal(got, want) {
		t.Errorf("got %d matches, want %d in order", len(got), len(want))
	}
}
