// Package oidc checks access tokens against the keys that their issuer publishes.
package oidc

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/singleflight"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

const (
	// keysFreshFor bounds how long a key that the issuer has withdrawn is still trusted.
	keysFreshFor = 5 * time.Minute
	// fetchPause keeps made-up tokens from turning into requests to the issuer.
	fetchPause   = 5 * time.Second
	fetchTimeout = 5 * time.Second
	maxDocument  = 1 << 20
)

// Issuer verifies the tokens of one issuer. It fetches nothing until the first one comes.
type Issuer struct {
	url  string
	http *http.Client
	log  *slog.Logger

	keys     atomic.Pointer[keySet]
	last     atomic.Pointer[attempt]
	fetching singleflight.Group
}

// keySet is the issuer's keys at one time, with the tokens that they have verified.
type keySet struct {
	keys      []jose.JSONWebKey
	fetchedAt time.Time

	mu       sync.RWMutex
	verified map[model.Hash]*Token
}

// attempt is the outcome of the latest fetch.
type attempt struct {
	at  time.Time
	err error
}

// New makes an Issuer whose URL has passed CheckURL.
func New(issuerURL string, client *http.Client, log *slog.Logger) *Issuer {
	return &Issuer{url: issuerURL, http: client, log: log}
}

// CheckURL refuses an address from which keys could not be fetched safely.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(address, "?#") ||
		!secure(parsed, true) {
		return model.Problemf("oidc.url",
			"should be an https URL with no query, such as https://login.example.com/realms/team")
	}
	if strings.Contains(parsed.Path, "/.well-known/") {
		return model.Problemf("oidc.url_well_known",
			"should be the issuer itself, without /.well-known/ and what follows")
	}
	return nil
}

func secure(address *url.URL, allowLoopback bool) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	loopback := ip.IsLoopback() || address.Hostname() == "localhost"
	return address.Scheme == "https" || (allowLoopback && loopback && address.Scheme == "http")
}

// UnavailableError means that a token could not be judged, which is no fault of its holder.
type UnavailableError struct{ error }

// Translatable implements model.Translatable.
func (e *UnavailableError) Translatable() model.Phrase { return model.PhraseOf(e.error) }

// Probe fetches the keys, to see whether that works.
func (i *Issuer) Probe(ctx context.Context) error {
	_, err := i.fetch(ctx)
	return err
}

// refresh starts a fetch unless one is running or has just ended. The last good keys outlive a failure.
func (i *Issuer) refresh() <-chan singleflight.Result {
	return i.fetching.DoChan("", func() (any, error) {
		last := i.last.Load()
		if last != nil && time.Since(last.at) < fetchPause {
			return nil, last.err
		}
		keys, err := i.fetch(context.Background()) // It serves every waiting caller, so none may cancel it.
		if err != nil {
			i.log.Warn("cannot read an OAuth issuer's keys", "issuer", i.url, "cause", err)
		} else {
			i.keys.Store(&keySet{keys: keys, fetchedAt: time.Now(), verified: map[model.Hash]*Token{}})
		}
		i.last.Store(&attempt{time.Now(), err})
		return nil, err
	})
}

func (i *Issuer) awaitRefresh(ctx context.Context) (*keySet, error) {
	select {
	case result := <-i.refresh():
		if result.Err != nil {
			return nil, &UnavailableError{result.Err}
		}
		return i.keys.Load(), nil
	case <-ctx.Done():
		return nil, &UnavailableError{ctx.Err()}
	}
}

func (i *Issuer) fetch(ctx context.Context) (keys []jose.JSONWebKey, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	address, err := i.keysAddress(ctx)
	if err != nil {
		return nil, err
	}
	var published struct {
		Keys []jsontext.Value `json:"keys"`
	}
	if err := i.get(ctx, address, &published); err != nil {
		return nil, err
	}
	for _, raw := range published.Keys {
		// One key of an unknown type must not spoil the others.
		key := new(jose.JSONWebKey)
		if key.UnmarshalJSON(raw) == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, *key)
		}
	}
	return keys, nil
}

// keysAddress reads the issuer's metadata, from where OpenID Connect or else RFC 8414 puts it.
func (i *Issuer) keysAddress(ctx context.Context) (string, error) {
	base, err := url.Parse(strings.TrimSuffix(i.url, "/"))
	if err != nil {
		return "", err
	}
	var metadata struct {
		Issuer string `json:"issuer"`
		Keys   string `json:"jwks_uri"`
	}
	if err := i.get(ctx, base.String()+"/.well-known/openid-configuration", &metadata); err != nil {
		second := base.Scheme + "://" + base.Host + "/.well-known/oauth-authorization-server" + base.EscapedPath()
		if i.get(ctx, second, &metadata) != nil {
			return "", err // The first place is the usual one, so its failure says more.
		}
	}
	if metadata.Issuer != i.url {
		return "", model.Problemf("oidc.other_name",
			"the issuer calls itself %q; enter exactly that", model.Head(metadata.Issuer, 200))
	}
	address, err := url.Parse(metadata.Keys)
	if err != nil || !secure(address, base.Scheme == "http") {
		return "", model.Problemf("oidc.no_jwks_uri", "the issuer's metadata has no https jwks_uri")
	}
	return metadata.Keys, nil
}

func (i *Issuer) get(ctx context.Context, address string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := i.http.Do(request)
	if err != nil {
		return model.Problemf("oidc.unreachable", "%s could not be reached: %s", address, backend.Reason(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return model.Problemf("oidc.answered", "%s answered %d", address, response.StatusCode)
	}
	if json.UnmarshalRead(io.LimitReader(response.Body, maxDocument), into) != nil {
		return model.Problemf("oidc.not_json",
			"%s did not answer with a JSON object of at most %d MiB", address, maxDocument>>20)
	}
	return nil
}
