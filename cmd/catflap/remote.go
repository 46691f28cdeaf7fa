package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/rnacos"
)

// remoteTimeout leaves time for an apply to start its upstreams.
const remoteTimeout = 10 * time.Minute

// target is the Catflap that apply and export work on.
type target interface {
	apply(ctx context.Context, input apply.Apply) (apply.Applied, error)
	export(ctx context.Context) (apply.Exported, error)
}

func urlFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "url", Usage: "work on the Catflap at `URL`, with the key in $CATFLAP_KEY", Sources: env("url"),
		Validator: notEmpty,
	}
}

func targetOf(command *cli.Command) (target, error) {
	if !command.IsSet("url") {
		return local{command}, nil
	}
	base, err := url.Parse(command.String("url"))
	if err != nil || base.Host == "" || !isURL(base.String()) || base.User != nil || base.RawQuery != "" {
		return nil, errors.New("--url should look like https://catflap.example.com")
	}
	key := strings.TrimSpace(os.Getenv("CATFLAP_KEY"))
	if key == "" {
		return nil, errors.New("--url needs a key with the admin scope in CATFLAP_KEY")
	}
	if base.Scheme == "http" && base.Hostname() != "localhost" && !net.ParseIP(base.Hostname()).IsLoopback() {
		note("Warning: the key and the file's secrets go to %s unencrypted.", base.Host)
	}
	return remote{base, key, command}, nil
}

// local is the data folder or the database.
type local struct{ command *cli.Command }

func (l local) apply(ctx context.Context, input apply.Apply) (apply.Applied, error) {
	return run(ctx, l.command, input)
}

func (l local) export(ctx context.Context) (apply.Exported, error) {
	return run(ctx, l.command, apply.Export{})
}

// remote is a running Catflap.
type remote struct {
	base    *url.URL
	key     string
	command *cli.Command
}

func (r remote) apply(ctx context.Context, input apply.Apply) (apply.Applied, error) {
	body, err := json.Marshal(input)
	if err != nil {
		return apply.Applied{}, err
	}
	return ask[apply.Applied](ctx, r, http.MethodPost, rnacos.ApplyPath, body)
}

func (r remote) export(ctx context.Context) (apply.Exported, error) {
	return ask[apply.Exported](ctx, r, http.MethodGet, rnacos.ExportPath, nil)
}

func ask[Out any](ctx context.Context, r remote, method, path string, body []byte) (out Out, err error) {
	address := r.base.JoinPath(path)
	if r.command.IsSet("namespace") {
		address.RawQuery = url.Values{"namespaceId": {r.command.String("namespace")}}.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	request.Header.Set("Authorization", "Bearer "+r.key)
	request.Header.Set("Content-Type", "application/json")
	// A redirect would take the file's secrets elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{Timeout: remoteTimeout, CheckRedirect: stay}).Do(request)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return out, err
	}
	var reply struct {
		OK    bool         `json:"ok"`
		Error *model.Error `json:"error"`
	}
	err = json.Unmarshal(text, &reply)
	switch {
	case err == nil && reply.OK:
		err = json.Unmarshal(text, &out)
		return out, err
	case err == nil && reply.Error != nil:
		reason := strings.TrimPrefix(reply.Error.Message, reply.Error.Field+" → ")
		return out, model.NewError(reply.Error.Code, reply.Error.Field, model.Verbatim(printable(reason)))
	default:
		return out, fmt.Errorf("%s answered %s, and not as Catflap does; --url is the console's address, "+
			"and needs a version after 0.1.0 there", r.base, response.Status)
	}
}
