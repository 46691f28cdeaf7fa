package registry

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

func revealEndpoint(store *db.Store, u *model.Upstream) (model.Endpoint, error) {
	endpoint := u.Endpoint
	secrets, err := openCredentials(store, u.Credentials)
	if endpoint.URLSecrets = secrets.URL; len(endpoint.Command) > 0 {
		endpoint.Command = unmaskAll(endpoint.Command, secrets.URL)
	} else {
		endpoint.URL = unmaskURL(endpoint.URL, secrets.URL)
	}
	endpoint.Headers, endpoint.Env = secrets.Headers, secrets.Env
	return endpoint, err
}

func checkEndpoint(e *model.Endpoint) error {
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(e.URL)), "://")
	switch isCommand := len(e.Command) > 0; {
	case isCommand == (e.URL != ""):
		return model.Invalid("url", "registry.else_command_required_not", "or else command is required, but not both")
	case isCommand && (e.Command[0] == "" || strings.Contains(strings.Join(e.Command, ""), "\x00")):
		return model.Invalid("command", "registry.should_program_followed_arguments", "should be a program followed by its arguments, as in [npx, -y, some-server]")
	case isCommand && (len(e.Headers) > 0 || e.Transport != ""):
		return model.Invalid("command", "registry.takes_no_headers_transport", "takes no headers or transport; those go with a url")
	case !isCommand && (len(e.Env) > 0 || e.Dir != ""):
		return model.Invalid("url", "registry.takes_no_env_cwd", "takes no env or cwd; those go with a command")
	case !isCommand && ((scheme != "http" && scheme != "https") || strings.ContainsAny(e.URL, "{}")):
		return model.Invalid("url", "registry.upstream_url", "should be a whole address, as in https://example.com/mcp")
	}
	return nil
}

// sealURL treats the URL and headers as those of a route, whose rules on masks hold here too.
func sealURL(store *db.Store, u, previous *model.Upstream) error {
	asRoute := func(u *model.Upstream) *model.Binding {
		return &model.Binding{
			RouteRule:   &model.RouteRule{URL: u.URL, AdditionHeaders: u.Headers, URLSecrets: u.URLSecrets},
			Credentials: u.Credentials,
		}
	}
	route := asRoute(u)
	err := sealRoute(store, route, asRoute(previous))
	if coded, ok := errors.AsType[*model.Error](err); ok {
		coded.Field = strings.Replace(coded.Field, "additionHeaders", "headers", 1)
		coded.Message = strings.Replace(coded.Message, "additionHeaders", "headers", 1)
	}
	u.URL, u.Headers, u.URLSecrets, u.Credentials = route.RouteRule.URL, route.RouteRule.AdditionHeaders, nil, route.Credentials
	return err
}

// sealCommand keeps a masked variable or argument only while the whole command and its folder are the
// same. They are its destination: any word may choose the program, as after npx or docker run.
func sealCommand(store *db.Store, u, previous *model.Upstream) (err error) {
	var kept credentials
	masksInCommand := slices.ContainsFunc(u.Command, holdsMask)
	if masksInCommand || slices.ContainsFunc(slices.Collect(maps.Values(u.Env)), holdsMask) {
		if kept, err = openCredentials(store, previous.Credentials); err != nil {
			return err
		}
	}
	before := previous.Command
	if !masksInCommand {
		before = unmaskAll(before, kept.URL)
	}
	moved := !slices.Equal(u.Command, before) || u.Dir != previous.Dir
	if masksInCommand && moved {
		return model.Invalid("command", "registry.kept_one_command", keptForOneCommand)
	}
	for _, piece := range u.URLSecrets {
		if !slices.ContainsFunc(u.Command[1:], func(argument string) bool { return strings.Contains(argument, piece) }) {
			return model.Invalid("urlSecrets", "registry.upstream_piece", "lists a piece that is in none of the arguments")
		}
	}

	secrets, masks := credentials{Env: maps.Clone(u.Env)}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(u.Env)) {
		masks[name] = model.Masked
		value, stored := kept.Env[name]
		switch given := u.Env[name]; {
		case name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(given, "\x00"):
			return model.Invalid("env", "registry.upstream_variable_name", "has a name that is empty or holds =, or a NUL character")
		case !holdsMask(given):
		case !stored || strings.TrimSpace(given) != model.Masked:
			return model.Invalid("env."+name, "registry.nothing_keep", nothingToKeep)
		case moved:
			return model.Invalid("env."+name, "registry.kept_one_command", keptForOneCommand)
		default:
			secrets.Env[name] = value
		}
	}
	// As in a URL, kept secrets never enter the text that is searched.
	command, hidden := maskCommand(u.Command, append(slices.Clip(u.URLSecrets), model.Masked))
	u.Command, u.Env, u.URLSecrets, secrets.URL = command, masks, nil, unmaskAll(hidden, kept.URL)
	u.Credentials, err = secrets.seal(store, previous.Credentials)
	return err
}

const keptForOneCommand = "is masked, and a stored value is kept only while the command, its arguments and its cwd stay the same; enter it again"

func upstreamDigest(u *model.Upstream) string {
	return model.Digest(u.UpstreamDefinition, u.Credentials)
}

// defineUpstream returns the stored upstream, which is zero for a new one, and what the definition makes of it.
func (s *Service) defineUpstream(tx *db.Tx, caller *op.Caller, d *model.UpstreamDefinition) (previous, next model.Upstream, err error) {
	if previous, err = tx.Upstream(caller.Namespace, d.Name); err != nil && model.CodeOf(err) != model.NotFound {
		return previous, next, err
	}
	next = previous
	if next.UpstreamDefinition, next.UpdatedAt = *d, model.Now(); previous.ID == "" {
		next.ID, next.Namespace, next.CreatedAt = model.NewID(), caller.Namespace, next.UpdatedAt
	}
	if err := checkEndpoint(&d.Endpoint); err != nil {
		return previous, next, err
	}
	seal := sealURL
	if len(d.Command) > 0 {
		seal = sealCommand
	}
	if (len(d.Command) > 0 || len(previous.Command) > 0) && !caller.Scopes.Allow(model.Host) && !keepsCommand(d, &previous) {
		return previous, next, model.Within("command", model.Errorf(model.PermissionDenied,
			"registry.command_env_cwd_can", "a command, its env and its cwd can be set only on the command line, or by an administrator in the console"))
	}
	if err := seal(s.store, &next, &previous); err != nil {
		return previous, next, err
	}
	if model.Digest(next.Endpoint, next.Credentials) != model.Digest(previous.Endpoint, previous.Credentials) {
		next.Generation++
	}
	return previous, next, nil
}

// keepsCommand compares masks and never values, so that nobody can test a guess at one.
func keepsCommand(d *model.UpstreamDefinition, previous *model.Upstream) bool {
	return slices.Equal(d.Command, previous.Command) && d.Dir == previous.Dir && maps.Equal(d.Env, previous.Env) && len(d.URLSecrets) == 0
}
