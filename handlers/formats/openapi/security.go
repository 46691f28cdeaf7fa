package openapi

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// SchemeKind says which fields of a Credential a scheme takes.
type SchemeKind string

const (
	// APIKey and Bearer take Token.
	APIKey SchemeKind = "apiKey"
	Bearer SchemeKind = "bearer"
	// Basic takes Username and Password.
	Basic SchemeKind = "basic"
	// OAuth takes ClientID and ClientSecret, or a Token obtained elsewhere.
	OAuth SchemeKind = "oauth"
	// Unsupported is a scheme such as Digest or mutual TLS.
	Unsupported SchemeKind = "unsupported"
)

// Scheme is a way of signing in to the API.
type Scheme struct {
	Name string     `json:"name"`
	Kind SchemeKind `json:"kind"`
	// In and Parameter say where an API key goes.
	In        string `json:"in,omitzero"`
	Parameter string `json:"parameter,omitzero"`
	TokenURL  string `json:"tokenUrl,omitzero"`
}

// Credential is what signs in under one scheme.
type Credential struct {
	Token        string   `json:"token,omitzero" doc:"An API key, or a bearer token."`
	Username     string   `json:"username,omitzero"`
	Password     string   `json:"password,omitzero"`
	ClientID     string   `json:"clientId,omitzero"`
	ClientSecret string   `json:"clientSecret,omitzero"`
	TokenURL     string   `json:"tokenUrl,omitzero" doc:"In place of the document's."`
	Scopes       []string `json:"scopes,omitempty" doc:"In place of those that each operation asks for."`
}

func (c *Credential) given() bool {
	return c.Token != "" || c.Username != "" || c.Password != "" || c.ClientID != "" || c.ClientSecret != ""
}

func (d *Document) readSchemes() {
	declared := d.root["securityDefinitions"]
	if !d.swagger {
		declared, _, _ = d.lookup("#/components/securitySchemes")
	}
	declared, _ = d.follow(declared)
	for name, source := range members(declared) {
		source, _ = d.follow(source) // One that cannot be found is unsupported.
		fields := objectOf(source)
		scheme := Scheme{Name: name, Kind: Unsupported}
		switch strings.ToLower(cmp.Or(fields["scheme"].String(), fields["type"].String())) {
		case "basic":
			scheme.Kind = Basic
		case "bearer":
			scheme.Kind = Bearer
		}
		switch strings.ToLower(fields["type"].String()) {
		case "apikey":
			in := strings.ToLower(cmp.Or(fields["in"].String(), "header"))
			if in == "header" || in == "query" || in == "cookie" {
				scheme.Kind = APIKey
				scheme.In = in
				scheme.Parameter = cmp.Or(fields["name"].String(), name)
			}
		case "oauth2", "openidconnect":
			scheme.Kind = OAuth
			scheme.TokenURL = fields["flows"].Get("clientCredentials.tokenUrl").String()
			if fields["flow"].String() == "application" {
				scheme.TokenURL = fields["tokenUrl"].String()
			}
		}
		d.Schemes = append(d.Schemes, scheme)
	}
}

func (d *Document) scheme(name string) *Scheme {
	at := slices.IndexFunc(d.Schemes, func(s Scheme) bool { return s.Name == name })
	if at >= 0 {
		return &d.Schemes[at]
	}
	return nil
}

func (d *Document) checkCredentials(options *Options) error {
	for _, name := range slices.Sorted(maps.Keys(options.Credentials)) {
		c := options.Credentials[name]
		scheme := d.scheme(name)
		field := "credentials." + name
		hasUser := c.Username != "" || c.Password != ""
		hasClient := c.ClientID != "" || c.ClientSecret != ""
		switch {
		case scheme == nil:
			return model.Invalid(field, "openapi.unknown_scheme",
				"is not a security scheme of the document, which has %s", d.schemeNames())
		case !c.given():
		case scheme.Kind == Unsupported:
			return model.Invalid(field, "openapi.unsupported_scheme",
				"is a kind of scheme that Catflap cannot sign in with; use headers")
		case scheme.Kind == Basic && (c.Token != "" || hasClient):
			return model.Invalid(field, "openapi.takes_password", "takes a username and a password")
		case scheme.Kind == OAuth &&
			(hasUser || (c.Token != "") == hasClient || (c.ClientID == "") != (c.ClientSecret == "")):
			return model.Invalid(field, "openapi.takes_client", "takes a clientId with a clientSecret, or else a token")
		case scheme.Kind == OAuth && hasClient && cmp.Or(c.TokenURL, scheme.TokenURL) == "":
			return model.Invalid(field+".tokenUrl", "openapi.no_token_url",
				"is required, because the document has none for client credentials")
		case (scheme.Kind == APIKey || scheme.Kind == Bearer) && (hasUser || hasClient):
			return model.Invalid(field, "openapi.takes_token", "takes a token")
		}
	}
	return nil
}

func (d *Document) schemeNames() model.Phrase {
	if len(d.Schemes) == 0 {
		return model.Phrasef("openapi.no_schemes", "none; use headers")
	}
	var names []string
	for _, scheme := range d.Schemes {
		names = append(names, scheme.Name)
	}
	return model.Verbatim(strings.Join(names, ", "))
}

// allOf words schemes that are needed together.
func allOf(names []string) (all model.Phrase) {
	for i, name := range names {
		if i == 0 {
			all = model.Verbatim(name)
		} else {
			all = model.Phrasef("openapi.all_of", "%s and %s", all, name)
		}
	}
	return all
}

// oneOf words a choice among alternatives, of which there must be at least one.
func oneOf(alternatives []model.Phrase) model.Phrase {
	choice := alternatives[0]
	for _, alternative := range alternatives[1:] {
		choice = model.Phrasef("openapi.one_of", "%s or %s", choice, alternative)
	}
	return choice
}

// authenticate signs in by the first of the operation's alternatives for which all credentials were given.
func (t *tool) authenticate(base string) {
	t.supplied = map[model.Placement]bool{}
	t.Rule.AdditionHeaders = map[string]string{}
	requirements := t.inherited("security")
	if !requirements.Exists() { // Many documents declare a scheme, and never say that it applies.
		for _, scheme := range t.Schemes {
			t.signIn(&scheme, nil, base)
		}
	}
	for name, value := range t.options.Headers {
		t.setHeader(name, value)
	}
	var wanted []model.Phrase
	optional := false
	for _, alternative := range requirements.Array() {
		var names []string
		complete := true
		for name := range members(alternative) {
			names = append(names, name)
			complete = complete && t.canSignIn(name)
		}
		optional = optional || len(names) == 0
		if complete && len(names) > 0 {
			for name, scopes := range members(alternative) {
				t.signIn(t.scheme(name), texts(scopes), base)
			}
			return
		}
		wanted = append(wanted, allOf(names))
	}
	if !optional {
		t.missingSchemes = wanted
	}
}

func (s *Scheme) place() model.Placement {
	if s.Kind == APIKey {
		return place(s.In, s.Parameter)
	}
	return place("header", "Authorization")
}

func (t *tool) canSignIn(name string) bool {
	credential := t.options.Credentials[name]
	scheme := t.scheme(name)
	return scheme != nil && (credential.given() || t.supplied[scheme.place()])
}

func (t *tool) setHeader(name, value string) {
	maps.DeleteFunc(t.Rule.AdditionHeaders, func(other, _ string) bool { return strings.EqualFold(other, name) })
	t.Rule.AdditionHeaders[name] = value
	t.supplied[place("header", name)] = true
}

func (t *tool) signIn(scheme *Scheme, scopes []string, base string) {
	c := t.options.Credentials[scheme.Name]
	where := scheme.place()
	c.Token = strings.TrimSpace(c.Token)
	if !c.given() || t.supplied[where] {
		return
	}
	t.supplied[where] = true
	switch {
	case scheme.Kind == Basic:
		t.setHeader(where.Name, "Basic "+base64.StdEncoding.EncodeToString([]byte(c.Username+":"+c.Password)))
	case c.ClientID != "":
		if len(c.Scopes) > 0 {
			scopes = c.Scopes
		}
		t.Rule.OAuth = &model.OAuth{
			TokenURL: resolve(base, cmp.Or(c.TokenURL, scheme.TokenURL)), ClientID: c.ClientID,
			ClientSecret: c.ClientSecret, Scopes: scopes,
		}
	case scheme.Kind != APIKey:
		t.setHeader(where.Name, "Bearer "+strings.TrimPrefix(c.Token, "Bearer "))
	case where.In == model.InQuery:
		secret := url.QueryEscape(c.Token)
		t.query = append(t.query, url.QueryEscape(where.Name)+"="+secret)
		t.Rule.URLSecrets = append(t.Rule.URLSecrets, secret)
	case where.In == model.InCookie:
		t.addCookie(where.Name + "=" + c.Token)
	default:
		t.setHeader(scheme.Parameter, c.Token)
	}
}

func (t *tool) addCookie(cookie string) {
	for name, earlier := range t.Rule.AdditionHeaders {
		if strings.EqualFold(name, "Cookie") {
			cookie = earlier + "; " + cookie
		}
	}
	t.setHeader("Cookie", cookie)
}

// bareTokenNotes warns of a likely 401. Swagger 2 has no bearer scheme, so documents call one an API key.
func (d *Document) bareTokenNotes(options *Options) (notes []model.Phrase) {
	for _, scheme := range d.Schemes {
		isOneWord := len(strings.Fields(options.Credentials[scheme.Name].Token)) == 1
		if scheme.Kind == APIKey && scheme.place() == place("header", "Authorization") && isOneWord {
			notes = append(notes, model.Phrasef("openapi.bare_token",
				`the token for %s is sent as the whole Authorization header; `+
					`if the API wants a word such as "Bearer" before it, give that too`, scheme.Name))
		}
	}
	return notes
}
