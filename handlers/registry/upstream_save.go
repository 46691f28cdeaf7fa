package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
)

// surveyTimeout is how long saving or publishing waits for an upstream's lists.
const surveyTimeout = 20 * time.Second

var errSlowSurvey = fmt.Errorf("gave no lists within %s", surveyTimeout)

func revealEndpoint(store *db.Store, u *model.Upstream) (model.Endpoint, error) {
	endpoint := u.Endpoint
	secrets, err := openCredentials(store, u.Credentials)
	if endpoint.URLSecrets = secrets.URL; len(endpoint.Command) > 0 {
		endpoint.Command = unmaskCommand(endpoint.Command, secrets.URL)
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
		return model.Invalid("url", "or else command is required, but not both")
	case isCommand && (e.Command[0] == "" || strings.Contains(strings.Join(e.Command, ""), "\x00")):
		return model.Invalid("command", "should be a program followed by its arguments, as in [npx, -y, some-server]")
	case isCommand && (len(e.Headers) > 0 || len(e.URLSecrets) > 0 || e.Transport != ""):
		return model.Invalid("command", "takes no headers or transport; those go with a url")
	case !isCommand && (len(e.Env) > 0 || e.Dir != ""):
		return model.Invalid("url", "takes no env or cwd; those go with a command")
	case !isCommand && ((scheme != "http" && scheme != "https") || strings.ContainsAny(e.URL, "{}")):
		return model.Invalid("url", "should be a whole address, as in https://example.com/mcp")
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

// sealCommand keeps a masked variable only while the program that gets it is the same, and a masked
// argument only while the whole command is: any other argument may say where it goes.
func sealCommand(store *db.Store, u, previous *model.Upstream) (err error) {
	secrets, masks := credentials{Env: maps.Clone(u.Env)}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(u.Env)) {
		if masks[name] = model.Masked; name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(u.Env[name], "\x00") {
			return model.Invalid("env", "has a name that is empty or holds =, or a NUL character")
		}
		if u.Env[name] != model.Masked {
			continue
		}
		kept, err := openCredentials(store, previous.Credentials)
		if err != nil {
			return err
		}
		value, stored := kept.Env[name]
		if !stored || previous.Command[0] != u.Command[0] {
			return model.Invalid("env."+name, nothingToKeep)
		}
		secrets.Env[name] = value
	}
	if u.Env = masks; !slices.ContainsFunc(u.Command, holdsMask) {
		u.Command, secrets.URL = maskCommand(u.Command)
	} else if !slices.Equal(u.Command, previous.Command) {
		return model.Invalid("command", nothingToKeep)
	} else if kept, err := openCredentials(store, previous.Credentials); err != nil {
		return err
	} else {
		secrets.URL = kept.URL
	}
	u.Credentials, err = secrets.seal(store, previous.Credentials)
	return err
}

func digestOf(value any, credentials []byte) string {
	encoded, _ := json.Marshal(value, json.Deterministic(true)) // It was decoded from JSON.
	return fmt.Sprintf("%x", sha256.Sum256(append(encoded, credentials...)))
}

func upstreamDigest(u *model.Upstream) string { return digestOf(u.UpstreamDefinition, u.Credentials) }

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
			"a command, its env and its cwd can be set only on the command line, or by an administrator in the console"))
	}
	if err := seal(s.store, &next, &previous); err != nil {
		return previous, next, err
	}
	if digestOf(next.Endpoint, next.Credentials) != digestOf(previous.Endpoint, previous.Credentials) {
		next.Generation++
	}
	return previous, next, nil
}

// keepsCommand compares masks and never values, so that nobody can test a guess at one.
func keepsCommand(d *model.UpstreamDefinition, previous *model.Upstream) bool {
	return slices.Equal(d.Command, previous.Command) && d.Dir == previous.Dir && maps.Equal(d.Env, previous.Env)
}

func surveyWith(ctx context.Context, client *upstream.Upstream) survey {
	ctx, cancel := context.WithTimeoutCause(ctx, surveyTimeout, errSlowSurvey)
	defer cancel()
	listing, err := client.Survey(ctx)
	if err == nil {
		return survey{Listing: listing}
	}
	output := client.Output()
	return survey{problem: err.Error(), lastWords: strings.Join(output[max(len(output)-3, 0):], " | ")}
}

// surveyAll fetches the lists of stored upstreams, all at once, and stores them.
func (s *Service) surveyAll(ctx context.Context, sources ...*model.Upstream) error {
	failures := make([]error, len(sources))
	var surveying sync.WaitGroup
	for i, u := range sources {
		surveying.Go(func() { _, failures[i] = s.catalog.record(ctx, u, surveyWith(ctx, s.catalog.client(u))) })
	}
	surveying.Wait()
	return cmp.Or(failures...)
}

// surveyBound is surveyAll for the upstreams that bindings name. Saving them reports any that is missing.
func (s *Service) surveyBound(ctx context.Context, r *op.Request, bindings []model.Binding) error {
	var sources []*model.Upstream
	err := r.Read(ctx, func(tx *db.Tx) error {
		for _, name := range upstreamNames(bindings) {
			if u, err := tx.Upstream(r.Namespace(), name); err == nil {
				sources = append(sources, &u)
			} else if model.CodeOf(err) != model.NotFound {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, s.surveyAll(ctx, sources...))
}

func (s *Service) surveyDraft(ctx context.Context, r *op.Request, uniqueKey string) error {
	var draft []model.Binding
	err := readServer(ctx, r, uniqueKey, func(tx *db.Tx, server *model.Server) (err error) {
		draft, err = tx.Bindings(server.ID, model.Draft)
		return err
	})
	return cmp.Or(err, s.surveyBound(ctx, r, draft))
}

func upstreamNames(bindings []model.Binding) (names []string) {
	for _, b := range bindings {
		if b.Upstream != "" && !slices.Contains(names, b.Upstream) {
			names = append(names, b.Upstream)
		}
	}
	return names
}
