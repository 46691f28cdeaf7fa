package connect_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

func TestMain(m *testing.M) {
	if os.Getenv("BE_UPSTREAM") != "" {
		beUpstream()
		return
	}
	os.Exit(apptest.OnBothEngines(m))
}

// beUpstream is a command that tells its token: whole, and by its first five letters. A bad one ends it.
func beUpstream() {
	token := os.Getenv("SERVICE_TOKEN")
	fmt.Fprintln(os.Stderr, "started with", token)
	if strings.HasPrefix(token, "bad") {
		os.Exit(1)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := gjson.Parse(lines.Text())
		result := map[string]string{
			"initialize": `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}`,
			"tools/list": `{"tools":[{"name":"whoami","inputSchema":{"type":"object"}}]}`,
			"tools/call": fmt.Sprintf(`{"content":[{"type":"text","text":"%.5s has %[1]s"}]}`, token),
		}[request.Get("method").Str]
		if result != "" {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.Get("id").Raw, result)
		}
	}
}

// person is a member of the group eng, with a key for the server team.
type person struct {
	t      *testing.T
	app    *apptest.App
	caller *op.Caller
	key    string
}

func newPerson(t *testing.T, app *apptest.App, name string) person {
	user := apptest.Do(app, account.CreateUser{
		Name: name, Password: "correct horse", Role: model.Member, Groups: []string{"eng"},
	})
	key := apptest.Do(app, registry.CreateKey{
		ServerRef: registry.ServerRef{Server: "team"}, KeyDefinition: registry.KeyDefinition{Name: name, User: name},
	})
	return person{t, app, account.CallerOf(&user, ""), key.Secret}
}

func try[S, Out any](p person, input op.Input[S, Out]) (Out, error) {
	return op.Do(p.t.Context(), p.app.Ops, p.caller, input)
}

func do[S, Out any](p person, input op.Input[S, Out]) Out {
	p.t.Helper()
	out, err := try(p, input)
	apptest.Check(p.t, err)
	return out
}

// gets calls a tool, and checks that its result holds each text.
func (p person) gets(tool string, texts ...string) string {
	p.t.Helper()
	result, _ := p.app.CallTool("team", p.key, tool, "")
	holds(p.t, result, texts...)
	return result
}

// holds checks for each text, and against each that starts with !.
func holds(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		wanted, negated := strings.CutPrefix(text, "!")
		if strings.Contains(got, wanted) == negated {
			t.Errorf("want %q of %s", text, got)
		}
	}
}

func eventually(t *testing.T, what string, met func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !met(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never:", what)
		}
	}
}
