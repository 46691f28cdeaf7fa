package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/registry"
)

const maxConfigFile = 64 << 20

// configFile is a configuration with its environment variables filled in.
type configFile struct {
	registry.Config
	path     string
	document *yamljson.Document

	// entries are the tools that name an OpenAPI document, and origins where each expanded tool was written.
	entries map[position]*openAPIEntry
	origins map[position]position
	// remarks tell what expansion left out or altered.
	remarks []registry.Change
}

func readConfig(path string) (*configFile, error) {
	source := os.Stdin
	if path != "-" {
		var err error
		if source, err = os.Open(path); err != nil {
			return nil, err
		}
		defer source.Close()
	}
	text, err := io.ReadAll(io.LimitReader(source, maxConfigFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxConfigFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxConfigFile>>20)
	}
	file := &configFile{path: path}
	if file.document, err = yamljson.Parse(text); err == nil {
		err = file.document.Decode(&file.Config, file.divertOpenAPI())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, file.locate(file.expandVariables())
}

// locate adds the file and line to an error about one of its fields.
func (f *configFile) locate(err error) error {
	if coded, ok := errors.AsType[*model.Error](err); ok && coded.Field != "" {
		return fmt.Errorf("%s: line %d: %w", f.path, f.document.Line(coded.Field), err)
	}
	return err
}

func (f *configFile) expandVariables() error {
	var e expander
	f.expandUpstreams(&e)
	if nacos := f.Nacos; nacos != nil {
		e.expand(&nacos.URL, "nacos.url")
		e.expand(&nacos.Username, "nacos.username")
		e.expand(&nacos.Password, "nacos.password")
	}
	for i := range f.Servers {
		server := &f.Servers[i]
		if oauth := server.OAuth; oauth != nil {
			e.expand(&oauth.URL, fmt.Sprintf("servers.%d.oauth.issuer", i))
			e.expand(&oauth.Audience, fmt.Sprintf("servers.%d.oauth.audience", i))
		}
		for j := range server.Keys {
			e.expand(&server.Keys[j].Secret, fmt.Sprintf("servers.%d.keys.%d.secret", i, j))
		}
		for j, tool := range server.Tools {
			if rule := tool.RouteRule; rule != nil {
				field := fmt.Sprintf("servers.%d.tools.%d.routeRule", i, j)
				// What the author kept out of the file is kept out of exports and backups too.
				rule.URLSecrets = append(rule.URLSecrets, e.expand(&rule.URL, field+".url")...)
				e.expandValues(rule.AdditionHeaders, field+".additionHeaders")
				if rule.OAuth != nil {
					e.expand(&rule.OAuth.TokenURL, field+".oauth.tokenUrl")
					e.expand(&rule.OAuth.ClientID, field+".oauth.clientId")
					e.expand(&rule.OAuth.ClientSecret, field+".oauth.clientSecret")
				}
			}
		}
	}
	return e.err
}

var variable = regexp.MustCompile(`\$\{([A-Za-z_][A-Za-z0-9_]*)\}`)

// expander fills in ${NAME}, and remembers the first that is not set.
type expander struct{ err error }

// expand returns the values that it put into text.
func (e *expander) expand(text *string, field string) (values []string) {
	*text = variable.ReplaceAllStringFunc(*text, func(reference string) string {
		name := reference[2 : len(reference)-1]
		value, set := os.LookupEnv(name)
		if !set && e.err == nil {
			e.err = model.Invalid(field, "needs the environment variable %s, which is not set", name)
		}
		values = append(values, value)
		return value
	})
	return values
}

func (e *expander) expandValues(values map[string]string, field string) {
	for name, value := range values {
		e.expand(&value, field+"."+name)
		values[name] = value
	}
}
