package registry_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

func TestSecretArgumentsAreMaskedAndStillPassed(t *testing.T) {
	_, err := exec.LookPath("sh")
	apptest.Need(t, "sh", err)
	app, heard := apptest.Start(t), filepath.Join(t.TempDir(), "heard")
	save := func(arguments []string) (registry.UpstreamDetail, error) {
		command := append([]string{"sh", "-c", `printf '%s|' "$@" >"$0"`, heard}, arguments...)
		return apptest.Try(app, registry.SaveUpstream{UpstreamDefinition: model.UpstreamDefinition{Name: "u", Endpoint: model.Endpoint{Command: command}}})
	}
	const given = "--api-key|s1|--token=s2|-e|GH_TOKEN=s3|Authorization: Bearer s4|--db=mongodb+srv://me:s5@h.test/a?password=s6|--token|-v|--dir|/srv|"
	const shown = "--api-key|*|--token=*|-e|GH_TOKEN=*|Authorization: *|--db=mongodb+srv://me:*@h.test/a?password=*|--token|-v|--dir|/srv|"
	split := func(text string) []string {
		return strings.Split(strings.ReplaceAll(strings.TrimSuffix(text, "|"), "*", model.Masked), "|")
	}

	for _, arguments := range []string{given, shown} {
		detail, err := save(split(arguments))
		apptest.Check(t, err)
		if got := detail.Upstream.Command[4:]; !slices.Equal(got, split(shown)) {
			t.Errorf("the arguments read as %q", got)
		}
		if got, _ := os.ReadFile(heard); string(got) != given {
			t.Errorf("the program got %q", got)
		}
	}
	if count := len(apptest.Do(app, system.ListAudit{}).Entries); count != 1 {
		t.Errorf("saving the command as it was shown changed it: %d audit entries", count)
	}
	_, err = save(split(strings.Replace(shown, "h.test", "other.test", 1)))
	apptest.WantCode(t, err, model.InvalidInput, "enter it again")
}

// saveCommand saves a program that is not there, and so never runs.
func saveCommand(app *apptest.App, change func(*model.UpstreamDefinition), arguments ...string) (model.UpstreamDefinition, error) {
	d := model.UpstreamDefinition{Name: "u", Endpoint: model.Endpoint{Command: append([]string{"./absent"}, arguments...)}}
	change(&d)
	detail, err := apptest.Try(app, registry.SaveUpstream{UpstreamDefinition: d})
	return detail.Upstream.UpstreamDefinition, err
}

func TestSecretsInsideArgumentsAreFound(t *testing.T) {
	app := apptest.Start(t)
	for _, marked := range []string{
		"postgres://u:<p>@h/db", "postgresql+psycopg2://u:<p>@h/db", "s3://id:<a/b+c#d>@bucket", "redis://:<p@ss word>@h:6379",
		"amqp://a:<1>@h/,amqp://b:<2>@i/", "https://<tok>@h/repo", "https://x-access-token:<p>@h/a?sort_key=b&api_key=<c>&d=e",
		"root:<p>@tcp(h:3306)/db", "jdbc:sqlserver://h;user=a;password=<p&q>;encrypt=true", "host=h password=<p> dbname=d", "host=h password='<p q>'",
		`{"apiKey": "<a\"b>","region":"eu"}`, "--env=TOKEN=<a b>", "--header=X-Api-Key:<v>", "STRIPE_KEY=<v>", "--pass=<v>",
		`server --token <t> -H "Authorization: <Bearer b>" --port 1`, "https://h/mcp/<sk-ak-0123456789abcdefghijKLM>/sse", "<ghp_0123456789abcdefghij0123456789abcdef>",
		"@scope/server@1.2.3", "npm:server@1", "ghcr.io/a/secret-server:1", "http://auth:8080/mcp", "task-master-ai-0123456789abcdefghij", `C:\My Files`,
	} {
		plain, want := strings.NewReplacer("<", "", ">", "").Replace(marked), regexp.MustCompile(`<.*?>`).ReplaceAllString(marked, model.Masked)
		for _, given := range []string{plain, want} {
			saved, err := saveCommand(app, func(*model.UpstreamDefinition) {}, given)
			if err != nil || saved.Command[1] != want {
				t.Errorf("%s reads as %q, %v", given, saved.Command, err)
				break
			}
		}
	}
}

func TestAnyPieceOfAnArgumentCanBeDeclaredSecret(t *testing.T) {
	_, err := exec.LookPath("sh")
	apptest.Need(t, "sh", err)
	app, heard := apptest.Start(t), filepath.Join(t.TempDir(), "heard")
	d := model.UpstreamDefinition{Name: "u", Endpoint: model.Endpoint{
		Command: []string{"sh", "-c", `echo "$@" >"$0"`, heard, "first-word", "https://h.test/second-word/sse", "--token=third-word"},
	}}
	for _, piece := range []string{"second-word", "first-word"} {
		d.URLSecrets = []string{piece}
		d = apptest.Do(app, registry.SaveUpstream{UpstreamDefinition: d}).Upstream.UpstreamDefinition
		if got, _ := os.ReadFile(heard); string(got) != "first-word https://h.test/second-word/sse --token=third-word\n" {
			t.Errorf("the program got %q", got)
		}
	}
	file := exported(t, app)
	if wantNoChange(t, app.Apply(file)); strings.Contains(file, "-word") {
		t.Errorf("the export holds a secret: %s", file)
	}
	d.URLSecrets = []string{"misspelt"}
	_, err = apptest.Try(app, registry.SaveUpstream{UpstreamDefinition: d})
	apptest.WantCode(t, err, model.InvalidInput, "in none of the arguments")
}

func TestMaskedVariablesStayWithTheirCommand(t *testing.T) {
	app := apptest.Start(t)
	save := func(token string, change func(*model.UpstreamDefinition)) error {
		_, err := saveCommand(app, func(d *model.UpstreamDefinition) {
			d.Env = map[string]string{"TOKEN": token}
			change(d)
		}, "-y", "package", "KEY=1 server")
		return err
	}
	apptest.Check(t, save("secret", func(*model.UpstreamDefinition) {}))
	for _, redirect := range []func(*model.UpstreamDefinition){
		func(d *model.UpstreamDefinition) { d.Command[0] = "./other" },
		func(d *model.UpstreamDefinition) { d.Command[2] = "other-package" },
		func(d *model.UpstreamDefinition) { d.Command[3] = "KEY=1 other-server" },
		func(d *model.UpstreamDefinition) { d.Command = append(d.Command, "--api-url=http://other.test") },
		func(d *model.UpstreamDefinition) { d.Dir = t.TempDir() },
		func(d *model.UpstreamDefinition) { d.Env["TOKEN"] = "Bearer " + model.Masked },
		func(d *model.UpstreamDefinition) { d.Env, d.Command[3], d.Dir = nil, "KEY="+model.Masked, t.TempDir() },
	} {
		apptest.WantCode(t, save(model.Masked, redirect), model.InvalidInput, "enter it again")
	}
	for _, ordinary := range []func(*model.UpstreamDefinition){
		func(d *model.UpstreamDefinition) { d.Description, d.Shared = "Edited", true },
		func(d *model.UpstreamDefinition) { d.Env["LOG_LEVEL"] = "debug" },
		func(d *model.UpstreamDefinition) { d.Command[3] = "KEY=" + model.Masked },
	} {
		apptest.Check(t, save(model.Masked, ordinary))
	}
}
