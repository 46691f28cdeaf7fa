package connect

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Status is a connection as the person who connects it sees it.
type Status struct {
	Name        string           `json:"name"`
	Namespace   string           `json:"namespace"`
	Description string           `json:"description,omitzero"`
	Per         model.Per        `json:"per"`
	Origins     []string         `json:"origins,omitempty"`
	OAuth       bool             `json:"oauth"`
	ForCommands bool             `json:"forCommands,omitzero"`
	State       model.GrantState `json:"state"`
	// WantedScopes will be asked for at the next sign-in.
	WantedScopes []string   `json:"wantedScopes,omitempty"`
	ConnectedAt  model.Time `json:"connectedAt,omitzero"`
}

func statusOf(c *model.Connection, grant *model.Grant) Status {
	status := Status{
		Name: c.Name, Namespace: c.Namespace, Description: c.Description, Per: c.Per, Origins: c.Origins,
		OAuth: c.OAuth != nil, ForCommands: c.ForCommands(), State: c.StateOf(grant),
	}
	if grant != nil {
		status.WantedScopes = grant.WantedScopes
		status.ConnectedAt = grant.ConnectedAt
	}
	return status
}

type List struct{}

type Statuses struct {
	Connections []Status `json:"connections"`
}

func (List) Spec() op.Spec {
	return op.Spec{
		Name: "connection_list", Scope: model.Self, Effect: op.Reads,
		Description: "List the connections that you can connect, in every namespace, each with its state.",
	}
}

func (List) Run(ctx context.Context, _ *Service, r *op.Request) (out Statuses, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		stored, err := tx.EveryConnection()
		if err != nil {
			return err
		}
		for _, c := range stored {
			offered, err := isOffered(tx, r.Caller, &c)
			if err != nil {
				return err
			}
			if !offered {
				continue
			}
			grant, err := tx.ConnectionGrant(c.ID, c.OwnerFor(r.Caller.UserID))
			if err != nil {
				return err
			}
			out.Connections = append(out.Connections, statusOf(&c, grant))
		}
		return nil
	})
	return out, err
}

type Get struct{ Ref }

func (Get) Spec() op.Spec {
	return op.Spec{
		Name: "connection_get", Scope: model.Self, Effect: op.Reads,
		Description: "Say whether a person, or the team, has connected a connection.",
	}
}

func (in Get) Run(ctx context.Context, _ *Service, r *op.Request) (Status, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (Status, error) {
		t, err := in.find(tx, r.Caller)
		if err != nil {
			return Status{}, err
		}
		grant, err := tx.ConnectionGrant(t.ID, t.user.ID)
		return statusOf(&t.Connection, grant), err
	})
}

type Disconnect struct{ Ref }

func (Disconnect) Spec() op.Spec {
	return op.Spec{
		Name: "connection_disconnect", Scope: model.Self, Effect: op.Deletes,
		Description: "Delete a person's or the team's credential, and end the sessions and processes that have it.",
	}
}

func (in Disconnect) Run(ctx context.Context, s *Service, r *op.Request) (out Status, err error) {
	err = s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		t, err := in.find(tx, r.Caller)
		if err != nil {
			return "", err
		}
		out = statusOf(&t.Connection, nil)
		return t.subject(), tx.DeleteConnectionGrant(t.ID, t.user.ID)
	})
	return out, err
}
