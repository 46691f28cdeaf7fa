package registry

import (
	"context"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// UpstreamRef names the upstream that an operation acts on.
type UpstreamRef struct {
	Name string `json:"name" jsonschema:"required,minLength=1" doc:"Name of the upstream."`
}

// UpstreamSummary is an upstream with its state in this process. Its secrets are masked.
type UpstreamSummary struct {
	model.Upstream
	upstream.Status
	ToolCount     int `json:"toolCount"`
	PromptCount   int `json:"promptCount"`
	ResourceCount int `json:"resourceCount"`
	// WaitingCount is how many tools, prompts and instructions are withheld until they are approved.
	WaitingCount int `json:"waitingCount,omitzero"`
	// Servers are the unique keys of those whose draft or live release names the upstream.
	Servers []string `json:"servers"`
}

// UpstreamDetail adds the stored lists and the recent output.
type UpstreamDetail struct {
	Upstream UpstreamSummary `json:"upstream"`
	Offer    model.Offer     `json:"offer"`
	// Stderr is for administrators only: it may tell of anyone's calls.
	Stderr []string `json:"stderr,omitempty"`
	// Clashes are the names that it has lost to another source or kept from one, in live releases.
	Clashes []Clash `json:"clashes,omitempty"`
}

func (s *Service) summarize(tx *db.Tx, caller *op.Caller, u *model.Upstream) (summary UpstreamSummary, err error) {
	summary = UpstreamSummary{
		Upstream: *u, Status: s.Catalog.UpstreamStatus(u),
		ToolCount: len(u.Offer.Tools), PromptCount: len(u.Offer.Prompts),
		ResourceCount: len(u.Offer.Resources) + len(u.Offer.Templates), WaitingCount: len(u.Waiting()),
	}
	if !secret.SeesAddresses(caller.Scopes) {
		summary.Endpoint = secret.OutlineEndpoint(summary.Endpoint)
	}
	summary.Servers, err = tx.UpstreamUsers(u)
	return summary, err
}

type ListUpstreams struct {
	NameFilter string `json:"nameFilter,omitzero" doc:"Only names that hold this text."`
	Limit      int    `json:"limit,omitzero" jsonschema:"minimum=1,maximum=1000,default=100"`
	Offset     int    `json:"offset,omitzero" jsonschema:"minimum=0"`
}

type UpstreamList struct {
	Total     int               `json:"total"`
	Upstreams []UpstreamSummary `json:"upstreams"`
	// NextOffset is set while more remain.
	NextOffset int `json:"next_offset,omitzero"`
}

func (ListUpstreams) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_upstreams", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List the other MCP servers (upstreams) of the namespace by name, each with its state. " +
			"Secrets are masked.",
	}
}

func (in ListUpstreams) Run(ctx context.Context, s *Service, r *op.Request) (out UpstreamList, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		window := model.PageAt(in.Offset, in.Limit)
		stored, total, err := tx.Upstreams(r.Namespace(), in.NameFilter, window)
		out = UpstreamList{total, make([]UpstreamSummary, len(stored)), window.NextOffset(len(stored), total)}
		for i := 0; i < len(stored) && err == nil; i++ {
			out.Upstreams[i], err = s.summarize(tx, r.Caller, &stored[i])
		}
		return err
	})
	return out, err
}

type GetUpstream struct{ UpstreamRef }

func (GetUpstream) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_upstream", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Get an upstream: its state, its stored tools, prompts and resources and, with the admin scope, " +
			"its recent stderr.",
	}
}

func (in GetUpstream) Run(ctx context.Context, s *Service, r *op.Request) (out UpstreamDetail, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		u, err := tx.Upstream(r.Namespace(), in.Name)
		if err != nil {
			return err
		}
		out.Offer = u.Offer
		if r.Caller.Scopes.Allow(model.Admin) {
			out.Stderr = s.Catalog.Client(&u).Output()
		}
		if out.Upstream, err = s.summarize(tx, r.Caller, &u); err != nil {
			return err
		}
		out.Clashes, err = s.clashesOf(tx, &out.Upstream)
		return err
	})
	return out, err
}

type SaveUpstream struct {
	model.UpstreamDefinition
	OnlyNew     bool       `json:"onlyNew,omitzero" doc:"Refuse if an upstream of that name exists."`
	IfUpdatedAt model.Time `json:"ifUpdatedAt,omitzero" doc:"Refuse if the upstream's updatedAt is no longer this one."`
}

func (SaveUpstream) Spec() op.Spec {
	return op.Spec{
		Name: "registry_save_upstream", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Create or replace an upstream, another MCP server, and fetch its lists. " +
			"The change holds at once in every server " +
			"that uses it. One that cannot be reached is saved all the same, in the state failing.",
	}
}

func (in SaveUpstream) Run(ctx context.Context, s *Service, r *op.Request) (UpstreamDetail, error) {
	err := s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		previous, next, err := s.DefineUpstream(tx, r.Caller, &in.UpstreamDefinition)
		switch {
		case in.OnlyNew && previous.ID != "":
			return "", model.Within("name", model.Errorf(model.Conflict, "registry.upstream_taken",
				"there is already an upstream named %q", in.Name))
		case in.IfUpdatedAt != 0 && in.IfUpdatedAt != previous.UpdatedAt:
			return "", model.Errorf(model.Conflict, "registry.upstream_changed",
				"upstream %q was changed by someone else meanwhile; read it again", in.Name)
		case err != nil || UpstreamDigest(&previous) == UpstreamDigest(&next):
			return op.Unchanged, err
		}
		if err := CheckUpstreamConnection(tx, &next); err != nil {
			return "", err
		}
		return in.Name, tx.SaveUpstream(&next)
	})
	if err != nil {
		return UpstreamDetail{}, err
	}
	return RefreshUpstream{UpstreamRef: UpstreamRef{in.Name}}.Run(ctx, s, r)
}

type RefreshUpstream struct {
	UpstreamRef
	Restart bool `json:"restart,omitzero" doc:"First end its connections in this process, and the calls on them."`
}

func (RefreshUpstream) Spec() op.Spec {
	return op.Spec{
		Name: "registry_refresh_upstream", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Fetch an upstream's lists now, and notify clients if they changed. " +
			"A failure keeps the stored lists, and shows in its state.",
	}
}

func (in RefreshUpstream) Run(ctx context.Context, s *Service, r *op.Request) (UpstreamDetail, error) {
	u, err := db.Get(ctx, s.Store, func(tx *db.Tx) (model.Upstream, error) {
		return tx.Upstream(r.Namespace(), in.Name)
	})
	if err != nil {
		return UpstreamDetail{}, err
	}
	if in.Restart {
		s.Catalog.Client(&u).Stop()
	}
	if err := s.Catalog.RefreshListsAs(ctx, r.Caller, &u); err != nil {
		return UpstreamDetail{}, err
	}
	return GetUpstream{in.UpstreamRef}.Run(ctx, s, r)
}

type DeleteUpstream struct{ UpstreamRef }

func (DeleteUpstream) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_upstream", Scope: model.RegistryWrite, Effect: op.Deletes,
		Description: "Delete an upstream that no server's draft or live release uses, and end its processes.",
	}
}

func (in DeleteUpstream) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	return Done{}, s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		u, err := tx.Upstream(r.Namespace(), in.Name)
		if err != nil {
			return "", err
		}
		if len(u.Command) > 0 && !r.Caller.Scopes.Allow(model.Host) {
			return "", model.Errorf(model.PermissionDenied, "registry.command_delete_denied",
				"an upstream with a command can be deleted only by those who could add it again")
		}
		if u.Review && !r.Caller.Scopes.Allow(model.Admin) {
			return "", errReviewNeedsAdmin
		}
		users, err := tx.UpstreamUsers(&u)
		if err != nil {
			return "", err
		}
		if len(users) > 0 {
			return "", model.Errorf(model.Conflict, "registry.upstream_in_use",
				"upstream %q is used by %s; remove it there and publish first", in.Name, strings.Join(users, ", "))
		}
		return in.Name, tx.DeleteUpstream(&u)
	})
}
