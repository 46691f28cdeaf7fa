package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

// standInPrefix starts what validate puts in place of a variable or a mask.
const standInPrefix = "stand-in-"

var (
	mask      = regexp.MustCompile(regexp.QuoteMeta(model.Masked))
	urlField  = regexp.MustCompile(`(?i)(url|issuer|origins|resource|openapi)$`)
	urlScheme = regexp.MustCompile(`^\$\{\w+\}://`)
	urlPort   = regexp.MustCompile(`^([^/]*//[^/@]*:)\$\{\w+\}(/|$)`)
	urlStart  = regexp.MustCompile(`^\$\{\w+\}`)
)

// withoutMasks gives each mask of an export a value of its own.
func withoutMasks(text []byte) []byte {
	count := 0
	return mask.ReplaceAllFunc(text, func([]byte) []byte {
		count++
		return fmt.Appendf(nil, "%s%d", standInPrefix, count)
	})
}

// withURLStandIns fills in the variables that stand where a URL takes no ordinary word.
func withURLStandIns(text, field string) string {
	if !urlField.MatchString(field) {
		return text
	}
	text = urlScheme.ReplaceAllString(text, "https://")
	text = urlStart.ReplaceAllString(text, "https://"+standInPrefix+"host.invalid")
	return urlPort.ReplaceAllString(text, "${1}443${2}")
}

func standIn(variable string) string {
	return standInPrefix + strings.ReplaceAll(variable, "_", "-")
}

// dropStandInTLS takes out settings that cannot be checked, since no stand-in is a certificate or its key.
func dropStandInTLS(settings *model.TLS) {
	if strings.Contains(settings.Certificate+settings.Key+settings.CA, standInPrefix) {
		*settings = model.TLS{}
	}
}

// admitStandInOrigins lets a connection go to an address where a variable leaves it open whether it may.
func (f *configFile) admitStandInOrigins(connection, address string) {
	origin, err := backend.OriginOfURL(address)
	for i := range f.Connections {
		c := &f.Connections[i]
		isOpen := strings.Contains(origin.String()+strings.Join(c.Origins, " "), standInPrefix)
		if err == nil && c.Name == connection && isOpen && !slices.Contains(c.Origins, origin.String()) {
			c.Origins = append(c.Origins, origin.String())
		}
	}
}
