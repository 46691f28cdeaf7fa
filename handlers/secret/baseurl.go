package secret

import (
	"github.com/catflap/catflap/db"
)

// BaseURL is a URL that stands alone, as a model's or a Nacos registry's does: masked, with its secrets in Sealed.
type BaseURL struct {
	URL    string
	Sealed []byte
}

// Replace returns what to store in place of b for an address. Its masks keep b's secrets while the host is the same.
func (b BaseURL) Replace(vault *db.Vault, address string) (BaseURL, error) {
	previous := Address{Destination: origin(b.URL), URL: b.URL, Sealed: b.Sealed}
	sealed, err := Address{Destination: origin(address), URL: address}.Seal(vault, previous, "")
	return BaseURL{sealed.URL, sealed.Sealed}, err
}

// Reveal returns the URL in clear.
func (b BaseURL) Reveal(vault *db.Vault) (string, error) {
	address, err := Address{URL: b.URL, Sealed: b.Sealed}.Reveal(vault)
	return address.URL, err
}

// ForURL hides the secrets that are recognised in a URL.
func ForURL(address string) Scrubber { return forURL(address, nil, nil) }
