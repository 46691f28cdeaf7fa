package main

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tiktoken-go/tokenizer/codec"
)

var giteaProgram = flag.String("gitea", "", "the Gitea program, for the context suite")

const (
	contextGoal   = 20
	issuePageGoal = 900
	// handWritten keeps what the five tasks need, and a little more.
	handWritten = `"overrides":[
		{"tool":"issueListIssues","fields":["number","title","state","user.login","labels.name"]},
		{"tool":"issueCreateIssue","fields":["number","title","html_url"]},
		{"tool":"issueGetComments","fields":["user.login","created_at","body"]},
		{"tool":"issueListLabels","fields":["id","name"]},
		{"tool":"userCurrentListRepos","fields":["name","description","open_issues_count"]},
		{"tool":"repoListBranches","fields":["name","commit.id"]}]`
	threeFields = `"overrides":[{"tool":"issueListIssues","fields":["number","title","state"]}]`
)

// contextSide is a server for Gitea's document. start gives its MCP URL.
type contextSide struct {
	name  string
	start func() (string, error)
}

// contextLab is one Gitea, and the one document that every side is given.
type contextLab struct {
	*lab
	gitea     *gitea
	document  string
	tokenizer *codec.Codec
}

func init() {
	suites["context"] = func(l *lab) error {
		if *giteaProgram == "" || *fastMCPPython == "" {
			fmt.Println("Skipped: it needs -gitea and -fastmcp.")
			return nil
		}
		g, err := l.startGitea(*giteaProgram)
		if err != nil {
			return err
		}
		g.fill()
		c := contextLab{l, g, filepath.Join(l.dir, "gitea.json"), codec.NewO200kBase()}
		if err := g.saveDocument(c.document); err != nil {
			return err
		}
		return c.run()
	}
}

func (c contextLab) run() error {
	peer := contextSide{"FastMCP", c.fastMCPIn("list")}
	proposed := contextSide{
		"Catflap, tool search, budget 20,000", c.catflapWith(`"toolSearch":true,"resultBudget":20000`),
	}
	tight := contextSide{"Catflap, tool search, budget 4,000", c.catflapWith(`"toolSearch":true,"resultBudget":4000`)}
	err := c.compareTasks(peer, contextSide{"FastMCP, its BM25 tool search", c.fastMCPIn("search")}, proposed, tight,
		contextSide{"Catflap, tool search, `fields` for six tools", c.catflapWith(`"toolSearch":true,` + handWritten)},
		contextSide{
			"Catflap, only those six tools, with `fields`",
			c.catflapWith(handWritten, listIssues, listComments, listRepos, listBranches, listLabels, createIssue),
		})
	if err != nil {
		return err
	}
	return c.comparePages(peer, proposed, tight, contextSide{"Catflap, those `fields`", c.catflapWith(threeFields)})
}

// compareTasks sets each side against the first.
func (c contextLab) compareTasks(sides ...contextSide) error {
	var baseline int
	for _, side := range sides {
		r, err := c.converse(side, c.solveTasks)
		if err != nil {
			return err
		}
		total := r.listTokens + r.searchTokens + r.resultTokens
		baseline = cmp.Or(baseline, total)
		ratio := float64(baseline) / float64(total)
		goal := ""
		if strings.HasPrefix(side.name, "Catflap") {
			goal = atLeast(ratio, contextGoal)
		}
		c.row("Five tasks | >Calls | >List | >Searches | >Results | >All tokens | >Times less | Goal",
			"%s | %d | %d | %d | %d | %d | %.1f× | %s",
			side.name, r.calls, r.listTokens, r.searchTokens, r.resultTokens, total, ratio, goal)
	}
	return nil
}

// comparePages holds the last side to the goal.
func (c contextLab) comparePages(sides ...contextSide) error {
	for i, side := range sides {
		r, err := c.converse(side, readIssuePage)
		if err != nil {
			return err
		}
		goal := ""
		if i == len(sides)-1 {
			goal = verdict(fmt.Sprintf("≤ %d", issuePageGoal), r.resultTokens <= issuePageGoal)
		}
		c.row("Number, title and state of 50 issues | >Tokens | Goal", "%s | %d | %s", side.name, r.resultTokens, goal)
	}
	return nil
}

// converse runs a script in one conversation with a server of its own.
func (c contextLab) converse(side contextSide, script func(*reader)) (*reader, error) {
	defer c.stopAfter(len(c.running))
	url, err := side.start()
	if err != nil {
		return nil, err
	}
	r, err := newReader(c.ctx, url, c.tokenizer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", side.name, err)
	}
	defer func() { _ = r.session.Close() }()
	script(r)
	if err := cmp.Or(r.err, c.gitea.err); err != nil {
		return nil, fmt.Errorf("%s: %w", side.name, err)
	}
	return r, nil
}

func (c contextLab) solveTasks(r *reader) {
	for _, task := range contextTasks {
		answer := task.solve(r, c.gitea)
		if answer != task.answer {
			r.failf("%s The answer is %q, not %q", task.request, task.answer, answer)
		}
	}
}

func readIssuePage(r *reader) {
	issues := r.list(listIssues, inShop(arguments{"limit": issuesPerPage}), "number", "title", "state")
	if len(issues) != issuesPerPage || issues[issuesPerPage-1].Get("title").Str == "" {
		r.failf("the page of issues is %.300s", issues)
	}
}

func (c contextLab) fastMCPIn(mode string) func() (string, error) {
	return func() (string, error) {
		s, err := c.startFastMCP(c.document, c.gitea.url+"/api/v1", c.gitea.token, mode)
		return "http://" + s.address + "/mcp", err
	}
}

func (c contextLab) catflapWith(settings string, only ...need) func() (string, error) {
	return func() (string, error) {
		var include []string
		for _, n := range only {
			include = append(include, strconv.Quote(n.tool))
		}
		data, err := c.configure(fmt.Appendf(nil, `{"servers":[{"uniqueKey":%q,%s,"keys":[{"name":"full","secret":%q}],
			"tools":[{"openapi":%q,"include":[%s],"baseUrl":%q,"headers":{"Authorization":%q}}]}]}`,
			serverKey, settings, fullKey, c.document, strings.Join(include, ","), c.gitea.url+"/api/v1",
			"token "+c.gitea.token))
		if err != nil {
			return "", err
		}
		running, err := c.serveCatflap(data)
		return "http://" + running.address + keyedPath, err
	}
}
