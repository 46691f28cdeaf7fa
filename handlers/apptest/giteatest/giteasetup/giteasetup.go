// Package giteasetup prepares a Gitea to run on loopback. It needs no testing.T, so that the benchmark can use it too.
package giteasetup

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

// Offline mode and the disabled update check keep it from calling any other host.
const settings = `RUN_USER = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = warn
`

// Options say how to prepare it.
type Options struct {
	// Command makes a command of Gitea's binary.
	Command func(arguments ...string) *exec.Cmd
	// Dir is an empty folder for its data.
	Dir string
	// Admin and Password are those of its first user.
	Admin, Password string
	// Extra is added to its app.ini.
	Extra []string
}

// Prepared is a Gitea that has its database and its first user.
type Prepared struct {
	// Web is for the caller to start. It then listens at Address.
	Web     *exec.Cmd
	Address string
	// Token is an access token of the first user, with every scope.
	Token string
}

// Prepare fills the folder.
func Prepare(o Options) (*Prepared, error) {
	ports, err := freeport.Find(1)
	if err != nil {
		return nil, err
	}
	if err := o.writeSettings(ports[0]); err != nil {
		return nil, err
	}
	if _, err := o.run("migrate"); err != nil {
		return nil, err
	}
	output, err := o.run("admin", "user", "create", "--admin", "--username", o.Admin, "--password", o.Password,
		"--email", Email(o.Admin), "--access-token", "--access-token-scopes", "all")
	if err != nil {
		return nil, err
	}
	_, token, _ := strings.Cut(output, "Access token was successfully created... ")
	token, _, _ = strings.Cut(token, "\n")
	return &Prepared{Web: o.command("web"), Address: ports[0].Address(), Token: token}, nil
}

// Email is a user's address.
func Email(name string) string { return name + "@example.com" }

func (o Options) settingsFile() string { return filepath.Join(o.Dir, "app.ini") }

func (o Options) writeSettings(port freeport.Port) error {
	runner, err := user.Current()
	if err != nil {
		return err
	}
	text := fmt.Appendf(nil, settings, runner.Username, port)
	for _, lines := range o.Extra {
		text = fmt.Appendln(text, lines)
	}
	return os.WriteFile(o.settingsFile(), text, 0o600)
}

func (o Options) command(arguments ...string) *exec.Cmd {
	cmd := o.Command(append(arguments, "--work-path", o.Dir, "--config", o.settingsFile())...)
	cmd.Env = append(cmd.Environ(), "HOME="+o.Dir)
	return cmd
}

func (o Options) run(arguments ...string) (string, error) {
	output, err := o.command(arguments...).CombinedOutput()
	if err != nil {
		// Never shown: only tests and the benchmark run it.
		return "", fmt.Errorf("gitea %s: %w\n%s", arguments[0], err, output)
	}
	return string(output), nil
}
