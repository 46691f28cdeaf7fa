package system

import (
	"context"
	"log/slog"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// CheckSecrets finds the credentials that cannot be decrypted.
type CheckSecrets struct{}

// SecretsState says whether stored credentials can be used.
type SecretsState struct {
	// KeyProblem gives the cause and cure while the secret key is lost.
	KeyProblem string                `json:"keyProblem,omitzero"`
	Unreadable []db.StoredCredential `json:"unreadable"`
}

// Spec implements op.Input.
func (CheckSecrets) Spec() op.Spec {
	return op.Spec{
		Name: "registry_check_secrets", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Say whether the secret key is lost, and list the stored credentials that cannot be decrypted.",
	}
}

// Run implements op.Input.
func (CheckSecrets) Run(ctx context.Context, s *Service, r *op.Request) (state SecretsState, err error) {
	lost := s.store.Vault().Lost()
	if lost != nil {
		state.KeyProblem = lost.Error()
	}
	everywhere, err := s.store.UnreadableCredentials(ctx)
	state.Unreadable = slices.DeleteFunc(everywhere, func(c db.StoredCredential) bool {
		return c.Namespace != r.Namespace()
	})
	return state, err
}

// WarnOfUnreadableSecrets tells whoever starts Catflap which tools will fail, before a client finds out.
func WarnOfUnreadableSecrets(ctx context.Context, store *db.Store, log *slog.Logger) {
	lost := store.Vault().Lost()
	if lost != nil {
		log.Warn(lost.Error())
	}
	unreadable, err := store.UnreadableCredentials(ctx)
	if err != nil {
		log.Warn("stored credentials could not be checked", "error", err)
	}
	for _, credential := range unreadable {
		log.Warn("a credential cannot be decrypted", "namespace", credential.Namespace, "of", credential.Owner)
	}
}
