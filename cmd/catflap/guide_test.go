package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/giteatest"
)

var yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")

func fileInGuide(t *testing.T, name string) string {
	text, err := os.ReadFile("../../docs/guides/" + name)
	apptest.Check(t, err)
	return yamlBlock.FindStringSubmatch(string(text))[1]
}

func TestTheTeamGuidesFileGivesWhatItSays(t *testing.T) {
	t.Parallel()
	config := fileInGuide(t, "team.md")
	if fileInGuide(t, "team.zh.md") != config {
		t.Error("the Chinese guide has another file")
	}
	gitea := giteatest.Start(t)
	i := install(t, "SSO_CLIENT_ID=a", "SSO_CLIENT_SECRET=secret-a", "GITEA_CLIENT_ID=b", "GITEA_CLIENT_SECRET=secret-b")
	report := i.run("apply", i.file("team.yaml", strings.ReplaceAll(config, "https://git.example.com", gitea.URL)))
	summary, _, _ := strings.Cut(report, "@@")
	if strings.Count(summary, "\n") > 20 || !strings.Contains(report, "operations not chosen: ") {
		t.Errorf("the report should count the hundreds of other operations, not list them:\n%s", report)
	}

	_, stderr, err := i.try("a-long-password\n", "user", "add", "alice", "--role", "member", "--group", "contractors")
	if err != nil {
		t.Fatal(stderr)
	}
	allowed := func() string {
		explained := i.run("call", "registry_explain_access", `{"server":"team","user":"alice"}`)
		return gjson.Get(explained, "tools.#(allowed==true)#.tool|@ugly").Raw
	}
	if !strings.Contains(allowed(), `"issueCreateIssue"`) || !strings.Contains(allowed(), `"remember"`) {
		t.Errorf("a contractor may call only %s", allowed())
	}
	i.run("user", "update", "alice", "--leave", "contractors", "--join", "guests")
	const reading = `["issueListIssues","issueGetIssue","userGetCurrent","recall","search_documents","read_document"]`
	if allowed() != reading {
		t.Errorf("a guest may call %s", allowed())
	}
	i.fail("--private-data → ", "user", "delete", "alice", "--private-data", "keep")
}
