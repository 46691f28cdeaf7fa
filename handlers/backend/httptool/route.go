package httptool

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/nacos"
)

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "QUERY"}

// framingHeaders belong to the connection, and a wrong one would split or stall a request.
var framingHeaders = []string{"Connection", "Content-Length", "Expect", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

// CheckRoute fills in a rule's defaults, and refuses a rule that could not make a request.
func CheckRoute(rule *model.RouteRule) error {
	_, err := checkRoute(rule)
	return err
}

func checkRoute(rule *model.RouteRule) (*address, error) {
	rule.URL = strings.TrimSpace(rule.URL)
	a, err := parseAddress(rule.URL, rule.Protocol)
	if err != nil {
		return nil, err
	}
	if a.discovered && rule.ServiceName == "" {
		return nil, model.Invalid("url", "httptool.route_no_host",
			"has no host, so serviceName must name the service to call")
	}
	rule.Method = cmp.Or(strings.ToUpper(strings.TrimSpace(rule.Method)), http.MethodGet)
	if !slices.Contains(methods, rule.Method) {
		return nil, model.Invalid("method", "httptool.method", "should be one of %s", strings.Join(methods, ", "))
	}
	rule.ConvertType = model.ConvertType(strings.ToUpper(string(rule.ConvertType)))
	switch rule.ConvertType {
	case "":
		rule.ConvertType = UsualConvertType(rule.Method)
	case model.ConvertNone, model.ConvertCustom, model.ConvertForm, model.ConvertURL, model.ConvertMultipart:
	default:
		return nil, model.Invalid("convertType", "httptool.convert_type",
			"should be NONE, CUSTOM, JSON_TO_FORM, JSON_TO_URL or JSON_TO_MULTIPART")
	}
	if rule.Timeout < 0 {
		return nil, model.Invalid("timeout", "httptool.negative", "must not be negative")
	}
	if len(rule.Defaults) > 0 && rule.Defaults.Kind() != '{' {
		return nil, model.Invalid("defaults", "httptool.defaults_not_object", "should be an object of arguments")
	}
	if err := checkHeaders(rule); err != nil {
		return nil, err
	}
	if err := CheckTLS(rule.TLS, rule.URL, rule.Protocol); err != nil {
		return nil, err
	}
	if err := checkMediaTypes(rule); err != nil {
		return nil, err
	}
	if err := checkPlacements(rule, a); err != nil {
		return nil, err
	}
	return a, checkOAuth(rule.OAuth)
}

func expectsBody(method string) bool {
	return method != http.MethodGet && method != http.MethodHead &&
		method != http.MethodDelete && method != http.MethodOptions
}

// CheckAddress refuses a whole URL, or headers for it, that could not make a request.
func CheckAddress(rawURL string, headers map[string]string) error {
	if _, err := parseAddress(rawURL, ""); err != nil {
		return err
	}
	return checkFixedHeaders("headers", headers)
}

// DestinationOfURL is Destination for a whole URL.
func DestinationOfURL(rawURL string) string {
	a, err := parseAddress(rawURL, "")
	if err != nil {
		return ""
	}
	return a.origin.Scheme + "://" + a.origin.Address
}

func checkFixedHeaders(field string, headers map[string]string) error {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		canonical := http.CanonicalHeaderKey(name)
		// The route's author may choose a virtual host; a caller may not.
		if err := CheckHeaderName(field, name); err != nil && canonical != "Host" {
			return err
		}
		if seen[canonical] {
			return model.Invalid(field, "httptool.route_header_twice", "has %s twice", canonical)
		}
		seen[canonical] = true
		if !httpguts.ValidHeaderFieldValue(strings.TrimSpace(headers[name])) {
			return model.Invalid(field, "httptool.route_header_value",
				"has a line break or other control character in the value of %s", name)
		}
	}
	return nil
}

func checkHeaders(rule *model.RouteRule) error {
	if err := checkFixedHeaders("additionHeaders", rule.AdditionHeaders); err != nil {
		return err
	}
	for _, name := range rule.ForwardHeaders {
		if err := CheckHeaderName("forwardHeaders", name); err != nil {
			return err
		}
	}
	return nil
}

// CheckHeaderName refuses a name that is malformed, or is the transport's to set.
func CheckHeaderName(field, name string) error {
	if !httpguts.ValidHeaderFieldName(name) { // Not quoted: it is often a whole "Name: secret" line.
		return model.Invalid(field, "httptool.route_header_name",
			"has a header name that is empty, or holds a space, colon or other such character")
	}
	name = http.CanonicalHeaderKey(name)
	if name == "Host" || slices.Contains(framingHeaders, name) {
		return model.Invalid(field, "httptool.route_header_reserved",
			"cannot set %s, which belongs to the connection", name)
	}
	return nil
}

func checkPlacements(rule *model.RouteRule, a *address) error {
	var wholeBodies, bodyMembers int
	for _, argument := range slices.Sorted(maps.Keys(rule.Arguments)) {
		placement := rule.Arguments[argument]
		field := "arguments." + argument
		name := cmp.Or(placement.Name, argument)
		if err := checkStyle(field+".style", placement, rule.ConvertType); err != nil {
			return err
		}
		if err := checkPartType(field, placement, rule.ConvertType); err != nil {
			return err
		}
		switch placement.In {
		case model.InPath:
			if !slices.ContainsFunc(a.path, func(t template) bool { return t.uses(argument) || t.uses(name) }) {
				return model.Invalid(field, "httptool.path_placeholder_missing",
					"goes in the path, but the URL's path has no {{%s}}", name)
			}
		case model.InHeader:
			if err := CheckHeaderName(field, name); err != nil {
				return err
			}
		case model.InCookie:
			if !httpguts.ValidHeaderFieldName(name) {
				return model.Invalid(field, "httptool.route_cookie_name",
					"needs a cookie name without spaces or punctuation")
			}
		case model.InQuery:
		case model.InBody:
			bodyMembers++
		case model.AsBody:
			wholeBodies++
		default:
			return model.Invalid(field+".in", "httptool.placement",
				"should be path, query, header, cookie, body or wholeBody")
		}
	}
	if wholeBodies > 0 && wholeBodies+bodyMembers > 1 {
		return model.Invalid("arguments", "httptool.route_whole_body",
			"has one argument as the whole body, so no other can go in the body")
	}
	return nil
}

// Destination is who receives a rule's secrets. A stored secret is kept only while it is unchanged.
// It is empty for a rule whose URL is not valid.
func Destination(rule *model.RouteRule) string {
	a, err := parseAddress(rule.URL, rule.Protocol)
	switch {
	case err != nil:
		return ""
	case a.discovered:
		return a.origin.Scheme + " service " + cmp.Or(rule.ServiceGroup, nacos.DefaultGroup) + "@@" + rule.ServiceName
	default:
		return a.origin.Scheme + "://" + a.origin.Address
	}
}

func checkOAuth(oauth *model.OAuth) error {
	if oauth == nil {
		return nil
	}
	a, err := parseAddress(oauth.TokenURL, "")
	switch {
	case err != nil || a.discovered || a.user != nil || strings.Contains(oauth.TokenURL, "{{"):
		return model.Invalid("oauth.tokenUrl", "httptool.route_token_url",
			"should be a full URL with no password in it, as in https://auth.example.com/token")
	case oauth.ClientID == "":
		return model.Invalid("oauth.clientId", "httptool.required", "is required")
	case oauth.ClientSecret == "":
		return model.Invalid("oauth.clientSecret", "httptool.required", "is required")
	}
	return nil
}
