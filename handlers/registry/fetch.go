package registry

import (
	"context"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/op"
)

// Fetch reads a document at a URL for a caller who could as well make a tool that does.
func (s *Service) Fetch(ctx context.Context, caller *op.Caller, address string) ([]byte, error) {
	if !caller.Scopes.Allow(model.RegistryWrite) || !caller.Scopes.Allow(model.ToolsCall) {
		return nil, model.Errorf(model.PermissionDenied, "registry.fetch_needs_scopes",
			"reading a URL needs the %s and %s scopes", model.RegistryWrite, model.ToolsCall)
	}
	return httptool.Fetch(ctx, s.Backends, address)
}
