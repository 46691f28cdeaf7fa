package toolrank

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/search"
)

// action is what an operation does, whichever verb its author chose. It is spelled as no real word
// is, so that it can stand in the index beside them.
type action string

const (
	creates  action = "0create"
	lists    action = "0list"
	reads    action = "0read"
	updates  action = "0update"
	deletes  action = "0delete"
	searches action = "0search"
)

var (
	// verbs mean their action wherever they stand.
	verbs = byStem(map[action]string{
		creates:  "create add insert new 创建 新建 新增 添加",
		lists:    "list 列出 列表 所有 全部",
		reads:    "get fetch retrieve 获取 查看 读取 详情",
		updates:  "update edit modify 修改 更新 编辑",
		deletes:  "delete remove erase destroy 删除 移除",
		searches: "search find lookup 搜索 查找 查询",
	})
	// leadingVerbs are nouns or adjectives too, as in "open issues", and so count only at the start of a request.
	leadingVerbs = byStem(map[action]string{
		creates:  "open make post submit file publish write upload register generate start send attach",
		reads:    "show view see read display describe check what which who",
		updates:  "change set rename patch close reopen assign move replace",
		deletes:  "drop clear revoke cancel discard",
		searches: "look query",
	})
	methodActions = map[string]action{"POST": creates, "GET": reads, "PUT": updates, "PATCH": updates, "DELETE": deletes}
)

// spelledOut holds common abbreviations, and other names that APIs and people use for one thing.
var spelledOut = byStem(map[string]string{
	"repository": "repo", "organization": "org organisation", "pull request": "pr prs", "merge request": "mr mrs",
	"configuration": "config cfg conf", "database": "db", "directory": "dir folder", "document": "doc",
	"message": "msg", "information": "info", "environment": "env", "application": "app", "image": "img",
	"statistics": "stats", "administrator": "admin", "namespace": "ns", "service": "svc", "password": "pwd",
	"kubernetes": "k8s", "hook": "webhook", "permission": "perm", "reference": "ref", "variable": "var",
})

// firstPerson stands for the caller, whom APIs call the current or authenticated user.
const firstPerson = "0self"

var firstPersonWords = []string{"my", "mine", "myself", "current", "authenticated", "self", "我的", "当前"}

func byStem[T comparable](words map[T]string) map[string]T {
	meanings := map[string]T{}
	for meaning, list := range words {
		for word := range strings.FieldsSeq(list) {
			meanings[search.Stem(word)] = meaning
		}
	}
	return meanings
}

// concepts gives each telling word once, as a stem, with synonyms made one.
func concepts(words []string) (terms []string) {
	for _, word := range words {
		stem := search.Stem(word)
		switch {
		case slices.Contains(firstPersonWords, word):
			terms = append(terms, firstPerson)
		case verbs[stem] != "":
			terms = append(terms, string(verbs[stem]))
		case spelledOut[stem] != "":
			for _, part := range search.Words(spelledOut[stem]) {
				terms = append(terms, search.Stem(part))
			}
		case !search.IsFiller(word):
			terms = append(terms, stem)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func isPlural(word string) bool {
	singularEnding := strings.HasSuffix(word, "ss") || strings.HasSuffix(word, "us")
	return strings.HasSuffix(word, "s") && !singularEnding && !search.IsFiller(word)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
