package secret

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// Resealer seals what stored records still hold in clear, with the result that saving them anew would have.
// Records that were equal stay equal, down to their sealed bytes, by which drafts and releases are compared.
type Resealer struct {
	vault  *db.Vault
	sealed map[resealed][]byte
}

type resealed struct{ sealedBefore, plain string }

// NewResealer needs a vault whose key is at hand.
func NewResealer(vault *db.Vault) *Resealer { return &Resealer{vault, map[resealed][]byte{}} }

// Route reseals a binding's route. One whose credentials are under a lost key is left as it is.
func (r *Resealer) Route(binding *model.Binding) (err error) {
	secrets, unreadable := openCredentials(r.vault, binding.Credentials)
	if unreadable != nil || binding.RouteRule == nil {
		return nil //nolint:nilerr // A lost key must not stop the start.
	}
	rule := *binding.RouteRule
	rule.URL, secrets.URL = maskAgain(rule.URL, secrets.URL, rule.Plain)
	if rule.OAuth != nil {
		rule.OAuth = new(*rule.OAuth)
		rule.OAuth.TokenURL, secrets.TokenURL = maskAgain(rule.OAuth.TokenURL, secrets.TokenURL, nil)
	}
	binding.RouteRule = &rule
	binding.Credentials, err = r.seal(secrets, binding.Credentials)
	return err
}

// Upstream is Route for an upstream, whose last failure may quote its secrets.
func (r *Resealer) Upstream(u *model.Upstream) (err error) {
	secrets, unreadable := openCredentials(r.vault, u.Credentials)
	if unreadable != nil {
		return nil //nolint:nilerr // A lost key must not stop the start.
	}
	if len(u.Command) > 0 {
		u.Command, secrets.URL = maskArguments(revealMarks(u.Command, secrets.URL), nil, u.Plain)
	} else {
		u.URL, secrets.URL = maskAgain(u.URL, secrets.URL, u.Plain)
	}
	u.ListProblem = NewScrubber(AtLeast(MinScrubbed, slices.Clone(secrets.URL))).Phrase(u.ListProblem)
	u.Credentials, err = r.seal(secrets, u.Credentials)
	return err
}

func maskAgain(masked string, hidden []string, plain Plain) (string, []string) {
	return maskURL(revealMarks([]string{masked}, hidden)[0], nil, plain)
}

func (r *Resealer) seal(secrets credentials, before []byte) ([]byte, error) {
	plain, err := json.Marshal(secrets, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	key := resealed{string(before), string(plain)}
	if _, done := r.sealed[key]; !done {
		r.sealed[key], err = secrets.seal(r.vault, before)
	}
	return r.sealed[key], err
}
