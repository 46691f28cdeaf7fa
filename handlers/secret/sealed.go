package secret

import (
	"bytes"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// credentials are the secrets of an address or a command. This is their stored form, before sealing.
type credentials struct {
	Headers  map[string]string `json:"headers,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	Defaults map[string]string `json:"defaults,omitempty"`
	// URL holds what each mask in the URL, or in a command, stands for, in order.
	URL          []string `json:"url,omitempty"`
	TokenURL     []string `json:"tokenUrl,omitempty"`
	ClientSecret string   `json:"clientSecret,omitzero"`
	TLSKey       string   `json:"tlsKey,omitzero"`
}

func openCredentials(vault *db.Vault, sealed []byte) (credentials, error) {
	var c credentials
	if len(sealed) == 0 {
		return c, nil
	}
	plain, err := vault.Open(sealed)
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(plain, &c)
	return c, err
}

func (c credentials) seal(vault *db.Vault, previous []byte) ([]byte, error) {
	if len(c.Headers)+len(c.Env)+len(c.Defaults)+len(c.URL)+len(c.TokenURL)+len(c.ClientSecret)+len(c.TLSKey) == 0 {
		return nil, nil
	}
	plain, err := json.Marshal(c, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return reseal(vault, plain, previous)
}

// reseal reuses the previous sealed bytes when they say the same, so that equal records compare equal.
func reseal(vault *db.Vault, plain, previous []byte) ([]byte, error) {
	if len(previous) > 0 {
		before, err := vault.Open(previous)
		if err == nil && bytes.Equal(before, plain) {
			return previous, nil
		}
	}
	return vault.Seal(plain)
}

// SealValue seals one secret, such as a password; an empty one seals to nil. A mask keeps previous,
// which the caller leaves nil if the secret would now go elsewhere. field names the value in an error.
func SealValue(vault *db.Vault, field, value string, previous []byte) ([]byte, error) {
	switch {
	case value == "":
		return nil, nil
	case value != model.Masked:
		return reseal(vault, []byte(value), previous)
	case len(previous) == 0:
		return nil, nothingStored(field)
	default:
		return previous, nil
	}
}

// RevealValue undoes SealValue.
func RevealValue(vault *db.Vault, sealed []byte) (string, error) {
	if len(sealed) == 0 {
		return "", nil
	}
	plain, err := vault.Open(sealed)
	return string(plain), err
}

func nothingStored(field string) error {
	return model.Invalid(field, "secret.nothing_stored",
		"is masked, but no value is stored for this place and destination; enter it again")
}
