package backend

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"
)

// managedHeaders are looked up by the HTTP libraries or the policy, which would miss another spelling and add their own.
var managedHeaders = []string{
	"Accept-Encoding", "Content-Type", "Cookie", "Host", "Proxy-Authorization", "Range", "User-Agent", "Via",
}

// Spelling is a header's name on the wire. It is the user's own, because some servers tell appKey from Appkey.
func Spelling(name string) string {
	for _, managed := range managedHeaders {
		if strings.EqualFold(name, managed) {
			return managed
		}
	}
	return name
}

// DelHeader removes a header in whichever spelling a request has it.
func DelHeader(header *fasthttp.RequestHeader, name string) {
	for present := range header.All() {
		if strings.EqualFold(string(present), name) {
			header.Del(string(present))
			return
		}
	}
}

// SetHeader replaces a header in any spelling. The request must have normalizing turned off.
func SetHeader(header *fasthttp.RequestHeader, name, value string) {
	DelHeader(header, name)
	header.Set(Spelling(name), value)
}

// setStandardHeader is SetHeader for net/http.
func setStandardHeader(header http.Header, name, value string) {
	maps.DeleteFunc(header, func(present string, _ []string) bool { return strings.EqualFold(present, name) })
	header[Spelling(name)] = []string{value}
}

func hasStandardHeader(header http.Header, name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(header)),
		func(present string) bool { return strings.EqualFold(present, name) })
}
