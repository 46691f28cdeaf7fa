package registry

import "context"

// Refresh makes changes that another package has committed hold in this process.
func (s *Service) Refresh(ctx context.Context) { s.catalog.refreshOrLog(context.WithoutCancel(ctx)) }
