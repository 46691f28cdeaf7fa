package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
)

func openAPIFlags() []cli.Flag {
	const category = "OpenAPI"
	list := func(name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Usage: usage, Category: category, Sources: env(name)}
	}
	return []cli.Flag{
		&cli.StringFlag{
			Name: "base-url", Usage: "the API's `URL`, in place of the document's", Category: category,
			Sources: env("base-url"),
		},
		list("include",
			"only operations that match `PATTERN`: a glob of names, tag:NAME, or a path such as 'GET /pets/*'"),
		list("exclude", "leave out operations that match `PATTERN`"),
		&cli.StringFlag{
			Name: "prefix", Usage: "put `TEXT` before each tool's name", Category: category, Sources: env("prefix"),
		},
		&cli.BoolFlag{
			Name: "rename", Usage: "give the tools of an earlier import this --prefix, or none", Category: category,
			Sources: env("rename"),
		},
		list("header", "add `'NAME: VALUE'` to every request; ${NAME} is read from the environment"),
		&cli.StringFlag{
			Name: "connection", Usage: "send each caller's credential for the connection `NAME`", Category: category,
			Sources: env("connection"),
		},
		list("forward-header", "pass the caller's header `NAME` on to the API"),
		list("plain", "keep the header, query parameter or piece of the URL `NAME` in results: it is no secret"),
		list("credential",
			"sign in with `SCHEME=TOKEN`, or SCHEME.FIELD=VALUE for username, password, clientId, clientSecret, "+
				"tokenUrl and scope"),
		&cli.DurationFlag{
			Name: "timeout", Usage: "each tool waits `DURATION`, such as 2m, for its reply", Category: category,
			Sources: env("timeout"), HideDefault: true,
		},
		&cli.BoolFlag{
			Name: "overwrite", Usage: "replace tools that were made or edited by hand", Category: category,
			Sources: env("overwrite"),
		},
	}
}

// openAPIOptions never quotes a flag in an error: it may hold a secret.
func openAPIOptions(command *cli.Command) (imports.OpenAPIOptions, error) {
	options := imports.OpenAPIOptions{Overwrite: command.Bool("overwrite"), Options: openapi.Options{
		BaseURL: command.String("base-url"), Include: command.StringSlice("include"),
		Exclude: command.StringSlice("exclude"), Plain: command.StringSlice("plain"),
		Prefix: command.String("prefix"), Credentials: map[string]openapi.Credential{},
		Connection: command.String("connection"), ForwardHeaders: command.StringSlice("forward-header"),
		Timeout: model.Duration(command.Duration("timeout")),
	}}
	options.Rename = command.Bool("rename")
	if err := options.AddHeaders(command.StringSlice("header")); err != nil {
		return options, err
	}
	for _, credential := range command.StringSlice("credential") {
		name, value, ok := strings.Cut(credential, "=")
		if !ok {
			return options, errors.New("--credential should be written as SCHEME=TOKEN or SCHEME.FIELD=VALUE")
		}
		setCredential(options.Credentials, name, value)
	}
	var e expander
	e.expandOpenAPI(&options.Options)
	return options, e.err
}

func setCredential(all map[string]openapi.Credential, name, value string) {
	dot := max(strings.LastIndexByte(name, '.'), 0)
	scheme := name[:dot]
	field := strings.TrimPrefix(name[dot:], ".")
	c := all[scheme]
	target := credentialFields(&c)[field]
	switch {
	case dot > 0 && field == "scope":
		c.Scopes = append(c.Scopes, value)
	case dot > 0 && target != nil:
		*target = value
	default: // The dot, if any, is part of the scheme's name.
		scheme = name
		c = all[name]
		c.Token = value
	}
	all[scheme] = c
}

func credentialFields(c *openapi.Credential) map[string]*string {
	return map[string]*string{
		"token": &c.Token, "username": &c.Username, "password": &c.Password,
		"clientId": &c.ClientID, "clientSecret": &c.ClientSecret, "tokenUrl": &c.TokenURL,
	}
}
