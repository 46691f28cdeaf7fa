package registry

import (
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/secret"
)

// SealRoute checks a binding's route and moves its secrets into Credentials. previous may be nil.
func SealRoute(store *db.Store, binding, previous *model.Binding) error {
	rule := *binding.RouteRule
	if err := httptool.CheckRoute(&rule); err != nil {
		return err
	}
	var before secret.Address
	if previous != nil {
		before = secret.RouteAddress(previous.RouteRule, previous.Credentials)
		before.Destination = httptool.Destination(previous.RouteRule)
	}
	address := secret.RouteAddress(&rule, nil)
	address.Destination = httptool.Destination(&rule)
	address.Defaults = rule.Defaults
	address, err := address.Seal(store.Vault(), before, "additionHeaders")
	if err != nil {
		return err
	}
	address.AssignToRoute(&rule)
	rule.Defaults = address.Defaults
	binding.RouteRule = &rule
	binding.Credentials = address.Sealed
	return nil
}

// sealEndpoint checks an upstream's address, and moves the secrets of that or of its command into Credentials.
func sealEndpoint(store *db.Store, u, previous *model.Upstream) error {
	if len(u.Command) > 0 {
		command, err := secret.UpstreamCommand(u).Seal(store.Vault(), secret.UpstreamCommand(previous))
		if err != nil {
			return err
		}
		command.AssignToEndpoint(&u.Endpoint)
		u.Credentials = command.Sealed
		return nil
	}
	u.URL = strings.TrimSpace(u.URL)
	if err := httptool.CheckAddress(u.URL, u.Headers); err != nil {
		return err
	}
	before := secret.UpstreamAddress(previous)
	before.Destination = httptool.DestinationOfURL(previous.URL)
	address := secret.UpstreamAddress(u)
	address.Destination = httptool.DestinationOfURL(u.URL)
	address, err := address.Seal(store.Vault(), before, "headers")
	if err != nil {
		return err
	}
	address.AssignToEndpoint(&u.Endpoint)
	u.Credentials = address.Sealed
	return nil
}
