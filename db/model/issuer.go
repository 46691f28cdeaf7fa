package model

// Issuer is an OpenID Connect or OAuth authorization server whose access tokens a server accepts.
type Issuer struct {
	URL         string           `json:"issuer" jsonschema:"required,minLength=1,maxLength=2000" doc:"The issuer's URL, exactly as its tokens have it in iss."`
	Audience    string           `json:"audience,omitzero" jsonschema:"maxLength=2000" doc:"What a token must have in aud; the server's URL when empty."`
	Scopes      map[Scope]string `json:"scopes,omitempty" doc:"For each scope to give, the token scope that gives it. When empty, tools.call gives tools.call."`
	Subjects    []string         `json:"subjects,omitempty" jsonschema:"maxItems=1000" doc:"Accept only tokens whose sub is one of these; any when empty."`
	GroupsClaim string           `json:"groupsClaim,omitzero" jsonschema:"maxLength=200" doc:"The claim that gives a subject without an account its groups, for the access rules."`
}

// IssuerSetting is what is stored about a server's OAuth.
type IssuerSetting struct {
	// Issuer is nil while OAuth is off.
	Issuer *Issuer
	// ByHand is set when the last change was not an apply's.
	ByHand bool
}
