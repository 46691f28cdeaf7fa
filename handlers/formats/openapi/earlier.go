package openapi

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Earlier is what an earlier import of the document chose for a tool.
type Earlier struct {
	// BaseURL is empty where the document's own address was used.
	BaseURL string
	Rule    model.RouteRule
}

// NewOperations is the key of Options.Earlier that stands for every tool without an entry.
const NewOperations = ""

// forTool fills in the options that were left empty with those that a tool had.
func (o Options) forTool(name string) (*Options, Earlier) {
	earlier, known := o.Earlier[name]
	if !known {
		earlier = o.Earlier[NewOperations]
	}
	o.BaseURL = cmp.Or(o.BaseURL, earlier.BaseURL)
	o.Timeout = cmp.Or(o.Timeout, earlier.Rule.Timeout)
	return &o, earlier
}

// keepHeaders goes on forwarding what was forwarded, unless the document alone has moved the API to another host.
// Stored headers outlive an import to the same host, so no argument is asked for them.
func (t *tool) keepHeaders(base string) {
	stays := originOf(base) == originOf(t.earlier.Rule.URL)
	if len(t.Rule.ForwardHeaders) == 0 && (stays || t.options.BaseURL != "") {
		t.Rule.ForwardHeaders = t.earlier.Rule.ForwardHeaders
	}
	if stays {
		for name := range t.earlier.Rule.AdditionHeaders {
			t.supplied[place("header", name)] = true
		}
	}
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return strings.ToLower(parsed.Scheme + "://" + parsed.Host)
}
