package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/crypto/acme"

	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/certs"
)

func httpsFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "tls-cert", Usage: "serve HTTPS with the certificate chain in `FILE`, reloaded when it changes",
			Sources: env("tls-cert"), TakesFile: true, Validator: notEmpty,
		},
		&cli.StringFlag{
			Name: "tls-key", Usage: "the `FILE` with that certificate's key",
			Sources: env("tls-key"), TakesFile: true, Validator: notEmpty,
		},
		&cli.BoolFlag{
			Name: "acme", Sources: env("acme"),
			Usage: "serve HTTPS with a certificate that a CA issues for the public URL's host, accepting its terms",
		},
		&cli.StringFlag{
			Name: "acme-directory", Usage: "the `URL` of that CA's directory", DefaultText: "Let's Encrypt's",
			Sources: env("acme-directory"), Validator: checkDirectory,
		},
		&cli.StringFlag{Name: "acme-email", Usage: "a contact `ADDRESS` for that CA", Sources: env("acme-email")},
		&cli.StringSliceFlag{
			Name: "trusted-proxy", Usage: "believe X-Forwarded-For from proxies in `CIDR`",
			Sources: env("trusted-proxy"),
		},
	}
}

func checkDirectory(directory string) error {
	parsed, err := url.Parse(directory)
	if err != nil || parsed.Scheme != "https" || parsed.Host == "" {
		return errors.New("it should look like https://ca.example.com/directory")
	}
	return nil
}

// https is where the certificate comes from: files, or else ACME.
type https struct {
	files                  *certs.Files
	host, directory, email string
}

// readHTTPS checks the flags before anything is created. It returns nil for plain HTTP.
func readHTTPS(command *cli.Command) (*https, error) {
	certPath := command.String("tls-cert")
	keyPath := command.String("tls-key")
	byACME := command.Bool("acme")
	public, _ := url.Parse(command.String("public-url")) // The site reports a bad one.
	public = cmp.Or(public, new(url.URL))
	switch {
	case (certPath == "") != (keyPath == ""):
		return nil, errors.New("--tls-cert and --tls-key go together")
	case byACME && certPath != "":
		return nil, errors.New("give either --acme or --tls-cert")
	case !byACME && (command.IsSet("acme-directory") || command.IsSet("acme-email")):
		return nil, errors.New("--acme-directory and --acme-email need --acme")
	case !byACME && certPath == "":
		return nil, nil
	case public.Scheme == "http":
		return nil, errors.New("--public-url should begin with https:// when Catflap serves HTTPS")
	case strings.HasPrefix(command.String("node-address"), "http:"):
		return nil, errors.New("--node-address should begin with https:// when Catflap serves HTTPS")
	case !byACME:
		files, err := certs.LoadFiles(certPath, keyPath)
		if err != nil {
			return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
		}
		return &https{files: files}, nil
	case !strings.Contains(public.Hostname(), ".") || net.ParseIP(public.Hostname()) != nil:
		return nil, errors.New("--acme needs a --public-url with a domain name, such as https://mcp.example.com")
	default:
		return &https{
			host: public.Hostname(), email: command.String("acme-email"),
			directory: cmp.Or(command.String("acme-directory"), acme.LetsEncryptURL),
		}, nil
	}
}

// start keeps the certificate current until ctx ends. It returns nil for plain HTTP.
func (h *https) start(ctx context.Context, app *handlers.App, nodeAddress string) (*tls.Config, error) {
	if h == nil {
		return nil, nil
	}
	node, err := certs.ForNode(app.Store.Vault(), nodeAddress)
	if err != nil {
		return nil, fmt.Errorf("cannot make a certificate for this node's address (see --node-address): %w", err)
	}
	if h.files != nil {
		go h.files.Watch(ctx, app.Log)
		return certs.ServerConfig(h.files.Certificate, node), nil
	}
	if err := app.Store.Vault().Lost(); err != nil {
		// Each start would order a certificate that it could not keep.
		return nil, fmt.Errorf("--acme needs the secret key: %w", err)
	}
	issued := certs.NewACME(app.Store, app.Log, h.host, h.directory, h.email)
	go issued.Prepare()
	return certs.ServerConfig(issued.Certificate, node), nil
}
