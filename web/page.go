// Package web holds the console's templ components and message catalogues. Components are given
// values, never a database. A parameter of type Msg is a message id; a string is shown as it is.
// Every path given to a component is a console path, to which Href adds the site's base path
// and the namespace.
package web

import (
	"context"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Page is what every component may know about the request.
type Page struct {
	// SiteURL is where clients reach Catflap, and Base is its path.
	SiteURL, Base string
	// Path is the console path, escaped.
	Path     string
	Query    url.Values
	Language Language
	// Theme is "light", "dark", or empty to follow the system.
	Theme string
	// User is nil before signing in.
	User       *model.User
	Namespace  string
	Namespaces []string
	Sidebar    []NavGroup
	// Flash reports what the previous request did.
	Flash string
	// SearchWarning says why the search on this page did less than usual.
	SearchWarning model.Phrase
	// LostKey gives the cause and cure while the secret key is lost.
	LostKey error
}

// NavGroup is a part of the sidebar. Its label may be empty.
type NavGroup struct {
	Label Msg
	Items []NavItem
}

// NavItem is a link in the sidebar.
type NavItem struct {
	Label Msg
	Icon  IconName
	Path  string
}

type pageKey struct{}

// WithPage makes the context that components are rendered in.
func WithPage(ctx context.Context, page *Page) context.Context {
	return context.WithValue(ctx, pageKey{}, page)
}

// PageOf returns the Page of a context made by WithPage.
func PageOf(ctx context.Context) *Page { return ctx.Value(pageKey{}).(*Page) }

// May reports whether the user holds a scope, so that a page can leave out what they cannot use.
func May(ctx context.Context, scope model.Scope) bool {
	user := PageOf(ctx).User
	return user != nil && user.Role.Scopes().Allow(scope)
}

// Path appends segments to a console path, escaping each.
func Path(start string, segments ...string) string {
	for _, segment := range segments {
		start += "/" + url.PathEscape(segment)
	}
	return start
}

// WithQuery appends pairs of name and value to a console path, leaving out the empty values.
func WithQuery(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// Here is the current path and query, changed by pairs of name and value. An empty value removes the name.
func Here(ctx context.Context, pairs ...string) string {
	page := PageOf(ctx)
	query := url.Values{}
	maps.Copy(query, page.Query)
	for i := 0; i+1 < len(pairs); i += 2 {
		query.Del(pairs[i])
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(page.Path+"?"+query.Encode(), "?")
}

// within reports whether the page is at a path or below it.
func (p *Page) within(path string) bool { return p.Path == path || strings.HasPrefix(p.Path, path+"/") }

// section is the path of the sidebar link that leads to this page.
func (p *Page) section() string {
	for _, group := range p.Sidebar {
		for _, item := range group.Items {
			if p.within(item.Path) {
				return item.Path
			}
		}
	}
	return "/"
}

// NamespaceName spells the empty namespace as people know it.
func NamespaceName(name string) string {
	if name == "" {
		return "public"
	}
	return name
}

func currentNamespace(ctx context.Context) string { return NamespaceName(PageOf(ctx).Namespace) }

// Paging is a list's place in its pages.
type Paging struct {
	model.Window
	Total int
	// Long records split a page. Skipped is how many of its rows come before those shown, and EndedAt,
	// unless zero, is the first that did not fit.
	Skipped, EndedAt int
}

// pageParameter is the value of "page" that leads to a page, or to the rest of it.
func pageParameter(number, skip int) string {
	if skip == 0 {
		return strconv.Itoa(number)
	}
	return strconv.Itoa(number) + "." + strconv.Itoa(skip)
}

// Tone is the colour that says how to take something.
type Tone string

// The tones.
const (
	Neutral Tone = "neutral"
	Accent  Tone = "accent"
	Good    Tone = "good"
	Warn    Tone = "warn"
	Bad     Tone = "bad"
	Info    Tone = "info"
)

// Style is the look of a button.
type Style string

// The styles. A page has one Primary button at most.
const (
	Plain   Style = ""
	Primary Style = "primary"
	Danger  Style = "danger"
	Quiet   Style = "quiet"
	Small   Style = "small"
	// Onward is Small with its icon last, for the next page.
	Onward Style = "small onward"
)

// Link is a labelled console path.
type Link struct {
	Label Msg
	Path  string
}

// Heading is the top of a page. Only Title is needed.
type Heading struct {
	Title, Lead string
	Back        Link
	// Within names what Back's page belongs to, such as a server.
	Within string
}
