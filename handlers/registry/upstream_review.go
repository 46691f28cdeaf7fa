package registry

import (
	"context"
	"fmt"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// maxApprovedText bounds the names in the audit entry of an approval.
const maxApprovedText = 2000

var errReviewNeedsAdmin = model.Errorf(model.PermissionDenied, "review.needs_admin",
	"only an administrator can turn off an upstream's review, or delete an upstream that has it")

// WaitingChange is a tool, a prompt or the instructions, withheld. Before is as it was last approved.
type WaitingChange struct {
	// Version is what registry_approve_upstream takes.
	Version string `json:"version"`
	model.PartChange
}

// setReview carries out a change of the setting. What is already being served when review begins stays.
func setReview(caller *op.Caller, previous, next *model.Upstream) error {
	switch {
	case previous.Review == next.Review:
	case next.Review:
		next.Approved = next.Offer.Parts()
	case caller.Scopes.Allow(model.Admin):
		next.Approved = nil
	default:
		return model.Within("review", errReviewNeedsAdmin)
	}
	return nil
}

type ListUpstreamChanges struct {
	UpstreamRef
	Waiting bool `json:"waiting,omitzero" doc:"List what waits for approval, in place of the history."`
	Limit   int  `json:"limit,omitzero" jsonschema:"minimum=1,maximum=200,default=20"`
	Offset  int  `json:"offset,omitzero" jsonschema:"minimum=0"`
}

type UpstreamChanges struct {
	Total   int                    `json:"total"`
	Waiting []WaitingChange        `json:"waiting,omitempty"`
	Changes []model.UpstreamChange `json:"changes,omitempty"`
	// NextOffset is set while more remain.
	NextOffset int `json:"next_offset,omitzero"`
}

func (ListUpstreamChanges) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_upstream_changes", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List how an upstream's tools, prompts and instructions have changed, newest first; " +
			"or those that wait for approval, each with its version.",
	}
}

func (in ListUpstreamChanges) Run(ctx context.Context, _ *Service, r *op.Request) (out UpstreamChanges, err error) {
	window := model.PageAt(in.Offset, in.Limit)
	err = r.Read(ctx, func(tx *db.Tx) error {
		u, err := tx.Upstream(r.Namespace(), in.Name)
		if err != nil {
			return err
		}
		if !in.Waiting {
			out.Changes, out.Total, err = tx.UpstreamChanges(u.ID, window)
			return err
		}
		waiting := u.Waiting()
		out.Total = len(waiting)
		rest := waiting[min(window.Offset, len(waiting)):]
		for _, change := range rest[:min(window.Limit, len(rest))] {
			out.Waiting = append(out.Waiting, WaitingChange{change.Version(), change})
		}
		return nil
	})
	out.NextOffset = window.NextOffset(len(out.Changes)+len(out.Waiting), out.Total)
	return out, err
}

type ApproveUpstream struct {
	UpstreamRef
	Versions []string `json:"versions" jsonschema:"required,minItems=1" doc:"From registry_list_upstream_changes with waiting."`
}

type Approval struct {
	// Waiting counts what is still withheld.
	Waiting int `json:"waiting"`
}

func (ApproveUpstream) Spec() op.Spec {
	return op.Spec{
		Name: "registry_approve_upstream", Scope: model.Admin, Effect: op.Updates,
		Description: "Serve an upstream's withheld tools, prompts or instructions, in exactly the given versions. " +
			"Nothing is approved if one of them no longer waits.",
	}
}

func (in ApproveUpstream) Run(ctx context.Context, s *Service, r *op.Request) (out Approval, err error) {
	err = s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		u, err := tx.Upstream(r.Namespace(), in.Name)
		if err != nil {
			return "", err
		}
		waiting := map[string]model.PartChange{}
		for _, change := range u.Waiting() {
			waiting[change.Version()] = change
		}
		var chosen []model.PartChange
		var names []string
		for _, version := range in.Versions {
			change, ok := waiting[version]
			if !ok {
				return "", model.Errorf(model.Conflict, "review.version_gone",
					"version %.12s no longer waits: the upstream has changed again, or it is approved already. "+
						"Nothing was approved; read the changes again", version)
			}
			chosen = append(chosen, change)
			names = append(names, fmt.Sprintf("%q (%.12s)", change.String(), version))
		}
		u.Approve(chosen)
		out.Waiting = len(u.Waiting())
		return u.Name + ": " + model.Head(strings.Join(names, ", "), maxApprovedText), tx.SaveUpstream(&u)
	})
	return out, err
}
