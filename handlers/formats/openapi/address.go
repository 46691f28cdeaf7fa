package openapi

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

var placeholder = regexp.MustCompile(`\{([^{}]+)\}`)

// Address is where the document says that its API is. It may be relative, or empty.
func (d *Document) Address(source string) string {
	return resolve(source, (&tool{Document: d, operation: &operation{}}).declaredAddress(source))
}

func (t *tool) declaredAddress(source string) string {
	if !t.swagger {
		server := t.inherited("servers").Get("0")
		variables := objectOf(server.Get("variables"))
		return placeholder.ReplaceAllStringFunc(server.Get("url").String(), func(name string) string {
			return cmp.Or(variables[name[1:len(name)-1]].Get("default").String(), name)
		})
	}
	host := t.root["host"].String()
	path := "/" + strings.TrimPrefix(t.root["basePath"].String(), "/")
	schemes := texts(t.inherited("schemes"))
	switch {
	case host == "":
		return path
	case slices.Contains(schemes, "https"):
		return "https://" + host + path
	case slices.Contains(schemes, "http"), strings.HasPrefix(source, "http:"):
		return "http://" + host + path
	default:
		return "https://" + host + path
	}
}

// resolve makes an address absolute, where it can. It leaves behind the password that base may have.
func resolve(base, address string) string {
	if from, err := url.Parse(base); err == nil && base != "" {
		from.User = nil
		if resolved, err := from.Parse(cmp.Or(address, "/")); err == nil {
			return resolved.String()
		}
	}
	return address
}

func (t *tool) baseURL() (string, error) {
	declared := t.declaredAddress(t.options.Source)
	given := t.options.BaseURL
	if given == "" {
		address := resolve(t.options.Source, declared)
		if !isComplete(address) {
			return "", model.Invalid("baseUrl", "openapi.no_address",
				"is required, because the document does not give the API's full address")
		}
		return address, nil
	}
	// A given URL without a path replaces only the host, if the document states its base path separately.
	if t.swagger {
		declared = "/" + strings.TrimPrefix(t.root["basePath"].String(), "/")
	}
	parsed, _ := url.Parse(given)
	if parsed.Path == "" && parsed.RawQuery == "" && strings.HasPrefix(declared, "/") &&
		!strings.HasPrefix(declared, "//") {
		return given + declared, nil
	}
	return given, nil
}

// address joins the base, the path with its arguments, and the queries that any of them has.
func (t *tool) address(base string) string {
	path := placeholder.ReplaceAllStringFunc(t.path, func(name string) string {
		at := slices.IndexFunc(t.arguments,
			func(a argument) bool { return a.In == model.InPath && "{"+a.Name+"}" == name })
		return "{{" + t.arguments[at].name + "}}"
	})
	path, _, _ = strings.Cut(path, "#")
	path, pathQuery, _ := strings.Cut(path, "?")
	base, baseQuery, _ := strings.Cut(base, "?")
	query := slices.DeleteFunc(append([]string{baseQuery, pathQuery}, t.query...),
		func(pair string) bool { return pair == "" })
	address := strings.TrimRight(base, "/") + "/" + strings.TrimPrefix(path, "/")
	if len(query) > 0 {
		address += "?" + strings.Join(query, "&")
	}
	return address
}

// hasIncompleteAddressOfItsOwn finds an operation that is at fault where the rest of its document is not.
func (t *tool) hasIncompleteAddressOfItsOwn() bool {
	source := t.options.Source
	return t.options.BaseURL == "" && !isComplete(resolve(source, t.declaredAddress(source))) &&
		isComplete(t.Address(source))
}

func isComplete(address string) bool { return isAbsolute(address) && !strings.Contains(address, "{") }

func isAbsolute(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
