package site

import (
	"net/http"
	"strings"
)

// Bearer is the key or token in an Authorization header. sent is false for another scheme, or no header.
func Bearer(header http.Header) (secret string, sent bool) {
	scheme, secret, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimSpace(secret), true
}
