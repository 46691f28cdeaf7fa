package httptool

import (
	"strings"

	"github.com/catflap/catflap/db/model"
)

// CheckTLS refuses TLS settings for an address that would never use them. protocol is a discovered service's.
func CheckTLS(settings *model.TLS, rawURL, protocol string) error {
	scheme, _, whole := strings.Cut(rawURL, "://")
	if !whole || strings.Contains(scheme, "/") {
		scheme = protocol
	}
	if settings.Tidy() != nil && !strings.EqualFold(scheme, "https") {
		return model.Invalid("url", "tls.needs_https", "should be https to use a client certificate or a private CA")
	}
	return nil
}
