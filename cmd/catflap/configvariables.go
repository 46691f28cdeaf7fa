package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/wire"
)

func (f *configFile) expandVariables() error {
	e := f.variables
	for i := range f.Upstreams {
		upstream := &f.Upstreams[i]
		field := fmt.Sprintf("upstreams.%d", i)
		upstream.URLSecrets = append(upstream.URLSecrets, e.expandURL(&upstream.URL, field+".url")...)
		e.expandValues(upstream.Headers, field+".headers")
		e.expandTLS(upstream.TLS, field+".tls")
		e.expandValues(upstream.Env, field+".env")
		e.expandAll(upstream.Plain, field+".plain")
	}
	for i, connection := range f.Connections {
		field := fmt.Sprintf("connections.%d", i)
		e.expandAll(connection.Origins, field+".origins")
		oauth := connection.OAuth
		if oauth != nil {
			e.expand(&oauth.Issuer, field+".oauth.issuer")
			e.expand(&oauth.AuthorizeURL, field+".oauth.authorizeUrl")
			e.expandURL(&oauth.TokenURL, field+".oauth.tokenUrl")
			e.expand(&oauth.ClientID, field+".oauth.clientId")
			e.expand(&oauth.ClientSecret, field+".oauth.clientSecret")
			e.expand(&oauth.Resource, field+".oauth.resource")
		}
	}
	if f.SSO != nil {
		e.expand(&f.SSO.Issuer, "sso.issuer")
		e.expand(&f.SSO.ClientID, "sso.clientId")
		e.expand(&f.SSO.ClientSecret, "sso.clientSecret")
	}
	nacos := f.Nacos
	if nacos != nil {
		e.expandURL(&nacos.URL, "nacos.url")
		e.expand(&nacos.Username, "nacos.username")
		e.expand(&nacos.Password, "nacos.password")
	}
	for i := range f.Servers {
		server := &f.Servers[i]
		oauth := server.OAuth
		if oauth != nil {
			e.expand(&oauth.URL, fmt.Sprintf("servers.%d.oauth.issuer", i))
			e.expand(&oauth.Audience, fmt.Sprintf("servers.%d.oauth.audience", i))
		}
		for j := range server.Keys {
			e.expand(&server.Keys[j].Secret, fmt.Sprintf("servers.%d.keys.%d.secret", i, j))
		}
		for j, tool := range server.Tools {
			rule := tool.RouteRule
			if rule != nil {
				field := fmt.Sprintf("servers.%d.tools.%d.routeRule", i, j)
				// What the author kept out of the file is kept out of exports and backups too.
				rule.URLSecrets = append(rule.URLSecrets, e.expandURL(&rule.URL, field+".url")...)
				e.expandDefaults(rule, field+".defaults")
				e.expandValues(rule.AdditionHeaders, field+".additionHeaders")
				e.expandAll(rule.Plain, field+".plain")
				e.expandTLS(rule.TLS, field+".tls")
				if rule.OAuth != nil {
					e.expand(&rule.OAuth.Audience, field+".oauth.audience")
					e.expandURL(&rule.OAuth.TokenURL, field+".oauth.tokenUrl")
					e.expand(&rule.OAuth.ClientID, field+".oauth.clientId")
					e.expand(&rule.OAuth.ClientSecret, field+".oauth.clientSecret")
				}
			}
		}
	}
	return e.err
}

var (
	variable = regexp.MustCompile(`\$\{[A-Za-z_][A-Za-z0-9_]*\}`)
	// nearVariable is how shells and other tools write one: $NAME, ${NAME:-default}, ${env:NAME}, ${{ secrets.NAME }}.
	// Taken as it is, it would make a key that anyone who reads the file knows.
	nearVariable = regexp.MustCompile(`(^|\s)\$[A-Z_][A-Z0-9_]*$|\$\{[^{}]*\}|\$\{\{\s*(secrets|env|vars)\.`)
)

// expander fills in ${NAME}, and remembers the first that it cannot.
type expander struct {
	// standIns makes values up, and leaves the environment unread.
	standIns bool
	err      error
}

// expand returns the values that it put into text. Its errors never quote text, which may be a secret.
func (e *expander) expand(text *string, field string) (values []string) {
	return e.fill(text, field, func(_, value, _ string) string { return value })
}

// expandURL is expand for an address, whose structure no password or query value may change.
func (e *expander) expandURL(text *string, field string) (values []string) {
	return e.fill(text, field, spellInURL)
}

// fill puts in each value as spell gives it for the text before and after its variable.
func (e *expander) fill(text *string, field string, spell func(before, value, after string) string) (values []string) {
	if e.err == nil && nearVariable.MatchString(variable.ReplaceAllString(*text, "value")) {
		e.err = model.Invalid(field, "cli.seems_name_variable_only",
			"seems to name a variable, but only the form ${NAME} is read; if the $ is part of the value, put the "+
				"value in a variable")
	}
	if e.standIns {
		*text = withURLStandIns(*text, field)
	}
	written := *text
	places := variable.FindAllStringIndex(written, -1)
	*text = variable.ReplaceAllStringFunc(written, func(reference string) string {
		name := reference[2 : len(reference)-1]
		value := os.Getenv(name)
		if e.standIns {
			value = standIn(name)
		} else if value == "" && e.err == nil {
			// CI gives a missing secret as an empty variable, which would replace a working credential.
			e.err = model.Invalid(field, "cli.needs_environment_variable_not",
				"needs the environment variable %s, which is not set or is empty", name)
		}
		place := places[len(values)]
		value = spell(written[:place[0]], value, written[place[1]:])
		values = append(values, value)
		return value
	})
	return values
}

func (e *expander) expandAll(texts []string, field string) {
	for i := range texts {
		e.expand(&texts[i], field)
	}
}

func (e *expander) expandValues(values map[string]string, field string) {
	for name, value := range values {
		e.expand(&value, field+"."+name)
		values[name] = value
	}
}

// expandDefaults takes only a variable that is a whole value, since an API's own defaults may hold any text.
func (e *expander) expandDefaults(rule *model.RouteRule, field string) {
	for name, raw := range wire.Members(rule.Defaults) {
		value := wire.Text(raw)
		if value != "" && variable.FindString(value) == value {
			rule.URLSecrets = append(rule.URLSecrets, e.expand(&value, field+"."+name)...)
			rule.Defaults = wire.WithMember(rule.Defaults, name, wire.Quote(value))
		}
	}
}

func (e *expander) expandTLS(settings *model.TLS, field string) {
	if settings != nil {
		e.expand(&settings.Certificate, field+".certificate")
		e.expand(&settings.Key, field+".key")
		e.expand(&settings.CA, field+".ca")
		if e.standIns {
			dropStandInTLS(settings)
		}
	}
}

func (e *expander) expandOpenAPI(options *openapi.Options) {
	for _, piece := range e.expandURL(&options.BaseURL, "baseUrl") {
		// The base is cut at its query and its last slash to take a path.
		path, query, _ := strings.Cut(piece, "?")
		options.URLSecrets = append(options.URLSecrets, strings.TrimRight(path, "/"), query)
	}
	e.expandValues(options.Headers, "headers")
	e.expandTLS(options.TLS, "tls")
	e.expandAll(options.Plain, "plain")
	for scheme, credential := range options.Credentials {
		for field, value := range credentialFields(&credential) {
			e.expand(value, "credentials."+scheme+"."+field)
		}
		options.Credentials[scheme] = credential
	}
}
