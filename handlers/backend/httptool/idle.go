package httptool

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// CheckEffective refuses a setting that the rest of a checked rule leaves without effect. It is apart from CheckRoute
// so that a stored rule which has one still serves.
func CheckEffective(rule *model.RouteRule) error {
	a, err := parseAddress(rule.URL, rule.Protocol)
	if err != nil {
		return err
	}
	// r-nacos writes http whatever the URL, so only another value is a wish.
	protocol := strings.ToLower(rule.Protocol)
	if protocol != "" && protocol != "http" && protocol != a.origin.Scheme {
		return model.Invalid("protocol", "httptool.protocol_overruled",
			"has no effect, because the URL starts with %s://", a.origin.Scheme)
	}
	hasBody := rule.ConvertType != model.ConvertURL
	for _, argument := range slices.Sorted(maps.Keys(rule.Arguments)) {
		placement := rule.Arguments[argument]
		hasBody = hasBody || placement.In == model.InBody || placement.In == model.AsBody
		if placement.In == model.AsBody && placement.Name != "" && placement.Name != argument {
			return model.Invalid("arguments."+argument+".name", "httptool.whole_body_named",
				"has no effect, because a whole body has no name")
		}
	}
	if rule.ContentType != "" && !hasBody {
		return model.Invalid("contentType", "httptool.type_without_body",
			"has no effect, because every argument goes in the URL or a header; set convertType to send a body")
	}
	isAuthorization := func(name string) bool { return strings.EqualFold(name, "Authorization") }
	if rule.OAuth != nil && slices.ContainsFunc(rule.ForwardHeaders, isAuthorization) {
		return model.Invalid("forwardHeaders", "httptool.forwarded_with_oauth",
			"cannot hold Authorization, because oauth's token takes its place")
	}
	if countAuthorizations(rule, a) > 1 {
		return model.Invalid("", "httptool.authorized_twice",
			"can have only one of oauth, an Authorization header and a password in the URL, because only one is sent")
	}
	return nil
}

func countAuthorizations(rule *model.RouteRule, a *address) (count int) {
	for name := range rule.AdditionHeaders {
		if http.CanonicalHeaderKey(name) == "Authorization" {
			count++
		}
	}
	if rule.OAuth != nil {
		count++
	}
	if a.user != nil {
		count++
	}
	return count
}
