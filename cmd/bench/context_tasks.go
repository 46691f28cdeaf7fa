package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	shopPath      = "/repos/acme/shop"
	openIssues    = 65
	issuesPerPage = 50
	lastComment   = "It was the proxy's idle limit."
)

var (
	listIssues   = need{"issueListIssues", []string{"list open issues of a repository", "list repository issues"}}
	listComments = need{"issueGetComments", []string{"read the comments on an issue", "list all comments of an issue"}}
	listRepos    = need{"userCurrentListRepos", []string{"list my repositories", "list repos the current user owns"}}
	listBranches = need{"repoListBranches", []string{"list the branches of a repository", "list branches"}}
	listLabels   = need{"issueListLabels", []string{"list the labels of a repository", "get all repository labels"}}
	createIssue  = need{"issueCreateIssue", []string{"open a new issue", "create an issue", "create issue title body"}}
)

// fill makes the data that the tasks ask about: a dozen repositories, of which one is busy.
func (g *gitea) fill() {
	for _, name := range []string{"dev", "qa"} {
		g.post("/admin/users", `{"username":%q,"email":"%[1]s@example.com","password":"a-bench-password-1",`+
			`"must_change_password":false}`, name)
	}
	for _, name := range append([]string{"shop", "docs"}, catalogAreas...) {
		g.post("/user/repos", `{"name":%q,"description":"The %[1]s service","auto_init":%t}`, name, name == "shop")
	}
	for _, name := range []string{"question", "bug", "feature"} {
		g.post(shopPath+"/labels", `{"name":%q,"color":"#336699"}`, name)
	}
	for _, name := range []string{"next", "release"} {
		g.post(shopPath+"/branches", `{"new_branch_name":%q}`, name)
	}
	g.post("/repos/acme/docs/issues", `{"title":"Describe refunds"}`)
	for i := range openIssues {
		title := fmt.Sprintf("Cannot %s a %s", catalogActions[i%10], catalogSubjects[i/10])
		if i == 20 {
			title = "Login timeout"
		}
		g.post(shopPath+"/issues?sudo="+[]string{"qa", "dev", "qa", "acme"}[i%4],
			`{"title":%q,"body":"Since the last release this fails with an error page."}`, title)
	}
	for _, comment := range []string{"I see it too.", "Only behind the proxy?", lastComment} {
		g.post(shopPath+"/issues/21/comments?sudo=dev", `{"body":%q}`, comment)
	}
}

// contextTask is a request, its right answer, and how a model would reach that.
type contextTask struct {
	request, answer string
	solve           func(*reader, *gitea) string
}

var contextTasks = []contextTask{
	{"How many open issues has acme/shop, and how many did qa open?", "65, 33", countIssues},
	{"What is the last comment on its issue about a timeout?", lastComment, readLastComment},
	{"Which of my repositories have open issues?", "docs shop", findBusyRepositories},
	{"Which branches has acme/shop?", "main next release", nameBranches},
	{"Open an issue there with the label bug.", "Checkout is slow: bug", reportBug},
}

func inShop(args arguments) arguments {
	args["owner"] = "acme"
	args["repo"] = "shop"
	return args
}

func sortedNames(items []gjson.Result) string {
	var names []string
	for _, item := range items {
		names = append(names, item.Get("name").Str)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func countIssues(r *reader, _ *gitea) string {
	var all, byQA int
	for page := 1; all == (page-1)*issuesPerPage; page++ {
		args := inShop(arguments{"state": "open", "limit": issuesPerPage, "page": page})
		for _, issue := range r.list(listIssues, args, "user.login") {
			all++
			if issue.Get("user.login").Str == "qa" {
				byQA++
			}
		}
	}
	return fmt.Sprintf("%d, %d", all, byQA)
}

func readLastComment(r *reader, _ *gitea) (last string) {
	for _, issue := range r.list(listIssues, inShop(arguments{"q": "timeout"}), "number") {
		for _, comment := range r.list(listComments, inShop(arguments{"index": issue.Get("number").Int()}), "body") {
			last = comment.Get("body").Str
		}
	}
	return last
}

func findBusyRepositories(r *reader, _ *gitea) string {
	repositories := r.list(listRepos, arguments{}, "name", "open_issues_count")
	return sortedNames(slices.DeleteFunc(repositories, func(repository gjson.Result) bool {
		return repository.Get("open_issues_count").Int() == 0
	}))
}

func nameBranches(r *reader, _ *gitea) string {
	return sortedNames(r.list(listBranches, inShop(arguments{}), "name"))
}

// reportBug answers with what Gitea then holds, and deletes that so that the next side meets the same data.
func reportBug(r *reader, g *gitea) string {
	var ids []int64
	for _, label := range r.list(listLabels, inShop(arguments{}), "id", "name") {
		if label.Get("name").Str == "bug" {
			ids = append(ids, label.Get("id").Int())
		}
	}
	created := r.call(createIssue, inShop(arguments{"title": "Checkout is slow", "labels": ids}))
	path := "/api/v1" + shopPath + "/issues/" + created.Get("number").String()
	stored := g.request(http.MethodGet, path, "")
	g.request(http.MethodDelete, path, "")
	return stored.Get("title").Str + ": " + sortedNames(stored.Get("labels").Array())
}
