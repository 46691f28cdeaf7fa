package main

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	examples := regexp.MustCompile(`(?m)^  (?:.*? )??(catflap(?: \S+)*)`)
	beforeRedirection := regexp.MustCompile(` [<>|] .*`)
	apptest.Check(t, rootCommand().Walk(func(command *cli.Command) error {
		found := examples.FindAllStringSubmatch(command.Description, -1)
		if len(found) == 0 {
			t.Errorf("%s has no example", command.Name)
		}
		for _, example := range found {
			if strings.HasSuffix(example[1], "--help") {
				continue
			}
			ran := ""
			root := rootCommand()
			apptest.Check(t, root.Walk(func(each *cli.Command) error {
				each.Action = func(context.Context, *cli.Command) error {
					ran = each.FullName()
					return nil
				}
				return nil
			}))
			err := root.Run(t.Context(), strings.Fields(beforeRedirection.ReplaceAllString(example[1], "")))
			if err != nil || !strings.Contains(ran, command.Name) {
				t.Errorf("the example %q of %s ran %q: %v", example[1], command.Name, ran, err)
			}
		}
		return nil
	}))
}

func TestAMistakeIsToldItsCure(t *testing.T) {
	catflap := install(t)
	for line, want := range map[string]string{
		"aply x.yaml":                       `no command "aply" in catflap, which has serve, stdio, apply,`,
		"aply x.yaml --dry-run":             `no command "aply"`,
		"serve 9000":                        "usage: catflap serve (it takes no arguments)",
		"help aply":                         `no command "aply"`,
		"key creat a b":                     `no command "creat" in catflap key, which has create, list, revoke`,
		"key creat a b --scope admin":       `no command "creat"`,
		"export crd x":                      `no command "crd" in catflap export, which has card, lorebook`,
		"apply x.yaml --dryrun":             `no flag "dryrun" in catflap apply, which has --namespace, --dry-run,`,
		"--port 9000":                       `no flag "port" in catflap serve, which has --listen,`,
		"--public-url https://a.test serve": "flags go after the command",
		"key create nekobot":                "usage: catflap key create SERVER NAME",
		"key create nekobot k --expires 30": "a duration such as 12h or 30d",
		"restore x.db --data=":              "it is empty",
		"restore x.db --database=":          "it is empty",
		"export --http-timeout 0":           "should be 1 or more",
		"call web_nothing":                  "catflap call lists them",
		"call web_add_memory":               "see catflap call web_add_memory --help",
		"key list nekobot --namespace tema": "was not found (in " + catflap.dir + ", namespace tema)",
		"user delete help":                  `user "help" was not found`,
	} {
		catflap.fail(want, strings.Fields(line)...)
	}
	catflap.fail("is for catflap import", "apply", catflap.file("mcp.json", `{"mcpServers": {}}`))
}

func TestHelpBesideArguments(t *testing.T) {
	catflap := install(t)
	help := catflap.run("key", "create", "nekobot", "--help")
	if !strings.Contains(help, "--expires") {
		t.Errorf("got %s", help)
	}
	if help := catflap.run("call", "web_add_memory", "--help"); !strings.Contains(help, "expire_days:") {
		t.Errorf("got %s", help)
	}
}

func TestCompletionLeavesFileNamesToTheShell(t *testing.T) {
	catflap := install(t)
	for line, want := range map[string]string{
		"": "^serve:", "key": "^create:", "apply --dr": "^--dry-run:", "apply": "^$",
	} {
		offered := catflap.run(strings.Fields(line + " --generate-shell-completion")...)
		if !regexp.MustCompile(want).MatchString(offered) {
			t.Errorf("catflap %s: offered %q", line, offered)
		}
	}
	if _, err := os.Stat(catflap.dir); err == nil {
		t.Error("completing made a data folder")
	}
}

func TestAnEmptyVariableIsUnset(t *testing.T) {
	catflap := install(t, "CATFLAP_NAMESPACE=", "CATFLAP_DATABASE=")
	catflap.apply("namespace: team\ntoolSpecs: [{name: notify}]")
	export := catflap.run("export", "--namespace", "team")
	if !strings.Contains(export, "notify") {
		t.Errorf("the file's namespace was not used:\n%s", export)
	}
}
