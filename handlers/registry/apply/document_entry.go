package apply

import (
	"maps"
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/secret"
)

// DocumentEntry is a line of a server's tools that stands for the operations of an OpenAPI document.
type DocumentEntry struct {
	OpenAPI string `json:"openapi" jsonschema:"required" doc:"The document's path or URL."`
	openapi.Options
	Pinned string `json:"pinned,omitzero" doc:"Written by an export: keep the tools that this entry gave, without reading the document."`
}

var (
	// onlyVariable is a value that holds no secret of its own.
	onlyVariable = regexp.MustCompile(`^((?i:bearer|basic|token) )?\$\{\w+\}$`)
	queryValue   = regexp.MustCompile(`[^=&]+(&|$)`)
)

// Masked is a copy of an entry as it was written, with its variables and without its secrets.
func (e DocumentEntry) Masked() DocumentEntry {
	if strings.Contains(e.OpenAPI, "://") {
		e.OpenAPI = maskAddress(e.OpenAPI)
	}
	e.BaseURL = maskAddress(e.BaseURL)
	e.Plain = append([]string(nil), e.Plain...)
	e.Headers = maps.Clone(e.Headers)
	for name, value := range e.Headers {
		if !secret.Plain(e.Plain).Has(name) {
			e.Headers[name] = maskValue(value)
		}
	}
	if e.TLS != nil {
		e.TLS = new(*e.TLS)
		e.TLS.Key = maskValue(e.TLS.Key)
	}
	e.Credentials = maps.Clone(e.Credentials)
	for scheme, c := range e.Credentials {
		c.Token = maskValue(c.Token)
		c.Username = maskValue(c.Username)
		c.Password = maskValue(c.Password)
		c.ClientSecret = maskValue(c.ClientSecret)
		c.TokenURL = maskAddress(c.TokenURL)
		e.Credentials[scheme] = c
	}
	return e
}

func maskValue(value string) string {
	if value == "" || onlyVariable.MatchString(value) {
		return value
	}
	return model.Masked
}

func maskAddress(address string) string {
	if address == "" || onlyVariable.MatchString(address) {
		return address
	}
	path, query, hasQuery := strings.Cut(address, "?")
	if !hasQuery {
		return secret.MaskText(path)
	}
	return secret.MaskText(path) + "?" + queryValue.ReplaceAllStringFunc(query, func(match string) string {
		value := strings.TrimSuffix(match, "&")
		return maskValue(value) + match[len(value):]
	})
}
