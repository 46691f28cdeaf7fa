package model

import "slices"

// ListMethod is the request that fetches one of an upstream's lists.
type ListMethod string

const (
	ListTools     ListMethod = "tools/list"
	ListPrompts   ListMethod = "prompts/list"
	ListResources ListMethod = "resources/list"
	ListTemplates ListMethod = "resources/templates/list"
)

// ListGap is a list that could not be fetched, although the tools could.
type ListGap struct {
	Method  ListMethod `json:"method"`
	Warning Phrase     `json:"warning"`
}

// List is where the offer keeps what a method fetches.
func (o *Offer) List(method ListMethod) *[]Listed {
	switch method {
	case ListPrompts:
		return &o.Prompts
	case ListResources:
		return &o.Resources
	case ListTemplates:
		return &o.Templates
	default:
		return &o.Tools
	}
}

// Lacks reports whether a list could not be fetched.
func (o *Offer) Lacks(method ListMethod) bool {
	return slices.ContainsFunc(o.Gaps, func(gap ListGap) bool { return gap.Method == method })
}

// Warnings has one for each gap.
func (o *Offer) Warnings() (warnings []Phrase) {
	for _, gap := range o.Gaps {
		warnings = append(warnings, gap.Warning)
	}
	return warnings
}
