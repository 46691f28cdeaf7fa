package registry

import (
	"context"
	"fmt"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// keptReleases is how many releases can be made live again.
const keptReleases = 10

// Publish makes bindings a server's next release, and live. The caller saves the server.
func (s *Service) Publish(tx *db.Tx, server *model.Server, bindings []model.Binding, by *op.Caller, note string) error {
	if err := s.Catalog.CheckOverrides(bindings, withinOverrides); err != nil {
		return err
	}
	if err := s.Catalog.CheckClashes(bindings); err != nil {
		return err
	}
	releases, err := tx.Releases(server.ID)
	if err != nil {
		return err
	}
	release := model.Release{Number: 1, Note: note, CreatedAt: model.Now(), CreatedBy: by.Actor}
	release.Replaced = server.LiveRelease
	if len(releases) > 0 {
		release.Number = releases[0].Number + 1
	}
	if err := tx.SaveRelease(server.ID, release, bindings); err != nil {
		return err
	}
	server.LiveRelease = release.Number
	return tx.DeleteReleasesBefore(server, release.Number-keptReleases+1)
}

func findRelease(tx *db.Tx, server *model.Server, number int) (model.Release, error) {
	releases, err := tx.Releases(server.ID)
	if err != nil {
		return model.Release{}, err
	}
	at := slices.IndexFunc(releases, func(r model.Release) bool { return r.Number == number })
	if at < 0 {
		return model.Release{}, model.Errorf(model.NotFound, "registry.release_gone",
			"server %q has no release %d; the last %d are kept", server.UniqueKey, number, keptReleases)
	}
	return releases[at], nil
}

type PublishServer struct {
	ServerEdit
	Note string `json:"note,omitzero" jsonschema:"maxLength=500" doc:"What changed, for the history."`
}

func (PublishServer) Spec() op.Spec {
	return op.Spec{
		Name: "registry_publish_server", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Make a server's draft its live release and notify its clients. " +
			"An unchanged draft makes no new release.",
	}
}

func (in PublishServer) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	if err := s.refreshDraftLists(ctx, r, in.Server); err != nil {
		return ServerChanged{}, err
	}
	out, err := s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		draft, live, err := DraftAndLive(tx, server)
		if err == nil && !SameBindings(draft, live) {
			err = s.Publish(tx, server, draft, r.Caller, in.Note)
		}
		return fmt.Sprintf("release %d", server.LiveRelease), err
	})
	if err != nil {
		return out, err
	}
	err = s.warnOfFailingUpstreams(ctx, r, &out)
	return out, err
}

type RollbackServer struct {
	ServerEdit
	Release int `json:"release" jsonschema:"required,minimum=1" doc:"Number of the release to make live."`
}

func (RollbackServer) Spec() op.Spec {
	return op.Spec{
		Name: "registry_rollback_server", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Make one of a server's last ten releases live again. The draft, " +
			"keys and switches stay as they are. Deleted tool specs that it holds are restored.",
	}
}

func (in RollbackServer) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	out, err := s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		release, err := findRelease(tx, server, in.Release)
		if err != nil {
			return "", err
		}
		server.LiveRelease = release.Number
		return fmt.Sprintf("release %d", in.Release), tx.RestoreToolSpecs(server)
	})
	if err != nil {
		return out, err
	}
	err = s.warnOfFailingUpstreams(ctx, r, &out)
	return out, err
}

type GetRelease struct {
	ServerRef
	Release int `json:"release" jsonschema:"required,minimum=1"`
}

type ReleaseDetail struct {
	Release   model.Release    `json:"release"`
	Tools     model.Bindings   `json:"tools"`
	Overrides []model.Override `json:"overrides,omitempty"`
}

func (GetRelease) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_release", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Get the tools of one of a server's releases. Secrets are masked.",
	}
}

func (in GetRelease) Run(ctx context.Context, _ *Service, r *op.Request) (out ReleaseDetail, err error) {
	err = readServer(ctx, r, in.Server, func(tx *db.Tx, server *model.Server) error {
		if out.Release, err = findRelease(tx, server, in.Release); err != nil {
			return err
		}
		out.Tools, err = tx.Bindings(server.ID, in.Release)
		return err
	})
	out.Overrides = model.OverridesOf(out.Tools)
	if !secret.SeesAddresses(r.Caller.Scopes) {
		out.Tools = secret.OutlineBindings(out.Tools)
	}
	return out, err
}
