package main

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	endsInAuthority  = regexp.MustCompile(`^[^/]*//[^/?#]*$`)
	endsInQueryValue = regexp.MustCompile(`[?&][^=&?]+=[^&]*$`)
	leadsToHost      = regexp.MustCompile(`^[^/?#]*@`)
	// unsafeRun also matches an escape, so that it can be kept.
	unsafeRun = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[^A-Za-z0-9._~:,=-]`)
)

// spellInURL escapes a value that stands for a user, a password or a query's value. As it is, an @ or a / would send the
// request to another host, and a + or an & would change a key. Escapes that the value already has stay.
func spellInURL(before, value, after string) string {
	isUser := endsInAuthority.MatchString(before) && leadsToHost.MatchString(after)
	if !isUser && !endsInQueryValue.MatchString(before) {
		return value
	}
	return unsafeRun.ReplaceAllStringFunc(value, func(run string) string {
		if len(run) > 1 && run[0] == '%' {
			return run
		}
		return strings.ReplaceAll(url.QueryEscape(run), "+", "%20")
	})
}
