package secret

import (
	"crypto/tls"

	"github.com/catflap/catflap/db/model"
)

// withKey copies settings, which other records may share. Without a certificate there is no key.
func withKey(settings *model.TLS, key string) *model.TLS {
	if settings == nil || settings.Certificate == "" {
		return settings
	}
	copied := *settings
	copied.Key = key
	return &copied
}

func (a Address) masksKey() bool { return a.TLS != nil && a.TLS.Key == model.Masked }

// authority decides who can pass for the destination, and so is a part of it.
func (a Address) authority() string {
	if a.TLS == nil {
		return ""
	}
	return a.TLS.CA
}

// sealKey checks the TLS settings, masks their key and returns it. stored is what a mask stands for.
func (a *Address) sealKey(stored string) (key string, err error) {
	if a.TLS == nil {
		return "", nil
	}
	settings := *a.TLS
	if a.masksKey() {
		if stored == "" {
			return "", nothingStored("tls.key")
		}
		settings.Key = stored
	}
	a.TLS = withKey(a.TLS, model.Masked)
	return settings.Key, settings.Configure(new(tls.Config))
}
