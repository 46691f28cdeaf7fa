package secret

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// sealDefaults masks the secrets among a route's default arguments, which is where an API that takes its key in
// the body gets it. It returns them by name. stored has what the masks stand for.
func (a *Address) sealDefaults(stored map[string]string) (map[string]string, error) {
	secrets := map[string]string{}
	for name, raw := range wire.Members(a.Defaults) {
		value := wire.Text(raw)
		switch {
		case HasMask(value) && a.Plain.Has(name):
			return nil, plainMasked("defaults." + name)
		case value == model.Masked && stored[name] != "":
			secrets[name] = stored[name]
		case HasMask(value):
			return nil, nothingStored("defaults." + name)
		case a.isSecretDefault(name, value):
			secrets[name] = value
		}
	}
	for name := range secrets {
		a.Defaults = wire.WithMember(a.Defaults, name, wire.Quote(model.Masked))
	}
	return secrets, nil
}

func (a *Address) isSecretDefault(name, value string) bool {
	if value == "" || a.Plain.Has(name) || slices.Contains(a.Plain, value) {
		return false
	}
	return IsName(name) || holdsToken(value) || issuedToken.MatchString(value) || slices.Contains(a.URLSecrets, value)
}

// revealDefaults undoes sealDefaults.
func revealDefaults(defaults jsontext.Value, secrets map[string]string) jsontext.Value {
	for name, value := range secrets {
		defaults = wire.WithMember(defaults, name, wire.Quote(value))
	}
	return defaults
}

// forDefaults hides those of a revealed route's defaults that are stored as secrets.
func forDefaults(rule *model.RouteRule) (s Scrubber) {
	for name, raw := range wire.Members(rule.Defaults) {
		value := wire.Text(raw)
		if slices.Contains(rule.URLSecrets, value) {
			s = append(s, ForValue(name, value)...)
		}
	}
	return s
}
