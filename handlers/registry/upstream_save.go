package registry

import (
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
)

func checkEndpoint(e *model.Endpoint) error {
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(e.URL)), "://")
	isCommand := len(e.Command) > 0
	switch {
	case isCommand == (e.URL != ""):
		return model.Invalid("url", "registry.url_or_command", "or else command is required, but not both")
	case isCommand && (e.Command[0] == "" || strings.Contains(strings.Join(e.Command, ""), "\x00")):
		return model.Invalid("command", "registry.command_invalid",
			"should be a program followed by its arguments, as in [npx, -y, some-server]")
	case isCommand && (len(e.Headers) > 0 || e.Transport != ""):
		return model.Invalid("command", "registry.command_with_headers",
			"takes no headers or transport; those go with a url")
	case isCommand && (len(e.ForwardHeaders) > 0 || e.TLS != nil):
		return model.Invalid("command", "tls.on_command", "takes no tls or forwardHeaders; those go with a url")
	case !isCommand && (len(e.Env) > 0 || e.Dir != ""):
		return model.Invalid("url", "registry.url_with_env", "takes no env or cwd; those go with a command")
	case !isCommand && ((scheme != "http" && scheme != "https") || strings.ContainsAny(e.URL, "{}")):
		return model.Invalid("url", "registry.upstream_url", "should be a whole address, as in https://example.com/mcp")
	}
	for _, name := range e.ForwardHeaders {
		if err := httptool.CheckHeaderName("forwardHeaders", name); err != nil {
			return err
		}
	}
	if err := checkURLSecrets(e); err != nil {
		return err
	}
	if err := upstream.CheckHeaders(e); err != nil {
		return err
	}
	if err := upstream.CheckForwarded(e); err != nil {
		return err
	}
	return httptool.CheckTLS(e.TLS, strings.TrimSpace(e.URL), "")
}

// checkURLSecrets refuses a misspelt piece, which would leave the secret in clear. It may be behind a mask already.
func checkURLSecrets(e *model.Endpoint) error {
	if e.URL == "" || strings.Contains(e.URL, model.Masked) {
		return nil
	}
	for i, piece := range e.URLSecrets {
		if !strings.Contains(e.URL, strings.TrimSpace(piece)) {
			return model.Invalid("urlSecrets", "registry.url_secret_not_found", "entry %d is no piece of the URL", i+1)
		}
	}
	return nil
}

// UpstreamDigest fingerprints all of an upstream that an apply overwrites.
func UpstreamDigest(u *model.Upstream) string {
	return model.Digest(u.UpstreamDefinition, u.Credentials)
}

// DefineUpstream returns the stored upstream, which is zero for a new one, and what the definition makes of it.
func (s *Service) DefineUpstream(
	tx *db.Tx, caller *op.Caller, d *model.UpstreamDefinition,
) (previous, next model.Upstream, err error) {
	previous, err = tx.Upstream(caller.Namespace, d.Name)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return previous, next, err
	}
	next = previous
	next.UpstreamDefinition = *d
	next.UpdatedAt = model.Now()
	if previous.ID == "" {
		next.ID = model.NewID()
		next.Namespace = caller.Namespace
		next.CreatedAt = next.UpdatedAt
	}
	if err := checkEndpoint(&d.Endpoint); err != nil {
		return previous, next, err
	}
	if err := upstream.CheckLimits(d); err != nil {
		return previous, next, err
	}
	if err := setReview(caller, &previous, &next); err != nil {
		return previous, next, err
	}
	involvesCommand := len(d.Command) > 0 || len(previous.Command) > 0
	if involvesCommand && !caller.Scopes.Allow(model.Host) && !keepsCommand(d, &previous) {
		return previous, next, model.Within("command", model.Errorf(model.PermissionDenied,
			"registry.command_denied", "a command, its env and its cwd can be set only on the command line, "+
				"or by an administrator in the console"))
	}
	if err := sealEndpoint(s.Store, &next, &previous); err != nil {
		return previous, next, err
	}
	if model.Digest(next.Endpoint, next.Credentials) != model.Digest(previous.Endpoint, previous.Credentials) {
		next.Generation++
	}
	return previous, next, nil
}

// keepsCommand reports whether d leaves the stored command as it is. It compares masks and never
// secrets, so that the answer cannot confirm a guess at one.
func keepsCommand(d *model.UpstreamDefinition, previous *model.Upstream) bool {
	return slices.Equal(d.Command, previous.Command) && d.Dir == previous.Dir && maps.Equal(d.Env, previous.Env) &&
		d.Connection == previous.Connection && len(d.URLSecrets) == 0 && slices.Equal(d.Plain, previous.Plain)
}
