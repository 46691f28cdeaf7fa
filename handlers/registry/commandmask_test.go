package registry_test

import (
	"os"
	"os/exec"
	"path/filepath"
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
