package registry

import (
	"context"
	"crypto/rand"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// KeyDefinition is a key as its author writes it.
type KeyDefinition struct {
	Name          string       `json:"name" jsonschema:"required,minLength=1,maxLength=100" doc:"Who or what uses the key; shown in the logs."`
	User          string       `json:"user,omitzero" doc:"Makes it this person's key: never more than they may do, and all of that unless scopes are given."`
	Secret        string       `json:"secret,omitzero" jsonschema:"maxLength=512" doc:"The key itself."`
	Scopes        model.Scopes `json:"scopes,omitempty" doc:"Only tools.call when left out."`
	Tools         model.Globs  `json:"tools,omitempty" doc:"Limits the key to tools that match these globs. !GLOB denies, and a denial wins."`
	ReadOnly      bool         `json:"readOnly,omitzero" doc:"Admit only tools that are annotated read-only."`
	ExpiresAt     model.Time   `json:"expiresAt,omitzero" doc:"RFC 3339 time, or a date (midnight UTC)."`
	RatePerMinute int          `json:"ratePerMinute,omitzero" jsonschema:"minimum=0" doc:"Most tool calls a minute; no limit when 0."`
}

// CheckKeySecret refuses a secret that could not be part of a URL.
func CheckKeySecret(secret string) error {
	unfit := func(r rune) bool { return r == '/' || unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if secret == "" || secret == model.Masked || strings.ContainsFunc(secret, unfit) {
		return model.Invalid("secret", "registry.key_secret_invalid",
			"must be given, and hold no spaces or slashes: it is part of a URL")
	}
	return nil
}

// Define gives key all of the definition but its secret and its user.
func (d *KeyDefinition) Define(key *model.Key) error {
	trimmed := strings.TrimFunc(d.Name, func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Cf) })
	// A stored key keeps whatever name it has.
	if d.Name != key.Name && (d.Name != trimmed || strings.ContainsFunc(d.Name, unicode.IsControl)) {
		return model.Invalid("name", "registry.key_name_spaces",
			"should be one line of text that neither starts nor ends with a space")
	}
	key.Name = d.Name
	key.Tools = d.Tools
	key.ReadOnly = d.ReadOnly
	key.ExpiresAt = d.ExpiresAt
	key.RatePerMinute = d.RatePerMinute
	key.Scopes = d.Scopes
	if d.Scopes == nil && key.UserID == "" {
		key.Scopes = model.Scopes{model.ToolsCall}
	}
	if d.Scopes != nil && len(d.Scopes) == 0 {
		return model.Invalid("scopes", "registry.key_needs_scope", "must hold at least one scope")
	}
	return d.Tools.CheckWithDenials("tools")
}

// saveKey stores a key that was written by hand, and warns of its patterns that match nothing.
func (s *Service) saveKey(tx *db.Tx, server *model.Server, key *model.Key, warned *Warned) error {
	if len(key.Tools) > 0 && key.RevokedAt == 0 {
		if err := tx.RememberPrefixes(server.ID); err != nil {
			return err
		}
		inventory, err := s.Catalog.Inventory(tx, server)
		if err != nil {
			return err
		}
		warned.warn(inventory.Unmatched(key.Tools)...)
	}
	return tx.SaveKey(key)
}

// NewKey makes a key with no name and no rights yet.
func NewKey(server *model.Server, secret string) model.Key {
	return model.Key{ID: model.NewID(), ServerID: server.ID, Hash: model.HashOf(secret), CreatedAt: model.Now()}
}

// ActiveKey gives the index of the unrevoked key with that label or id, or -1.
func ActiveKey(keys []model.Key, nameOrID string) int {
	return slices.IndexFunc(keys, func(k model.Key) bool {
		return k.RevokedAt == 0 && (k.ID == nameOrID || k.Label() == nameOrID)
	})
}

// KeyWithHash gives the index of the key with that hash, revoked or not, or -1.
func KeyWithHash(keys []model.Key, hash model.Hash) int {
	return slices.IndexFunc(keys, func(k model.Key) bool { return k.Hash == hash })
}

// KeyNameTaken is the error for a second active key of one name.
func KeyNameTaken(name string) error {
	return model.Within("name", model.Errorf(model.Conflict, "registry.key_name_taken",
		"the server already has a key named %q", name))
}

type ListKeys struct{ ServerRef }

type KeyList struct {
	Keys []model.Key `json:"keys"`
	// Unmatched holds, by the label of an active key, the warnings about its patterns.
	Unmatched map[string]Warned `json:"unmatched,omitempty"`
}

func (ListKeys) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_keys", Scope: model.Admin, Effect: op.Reads,
		Description: "List a server's keys, revoked ones too. Their secrets are not stored and cannot be shown.",
	}
}

func (in ListKeys) Run(ctx context.Context, s *Service, r *op.Request) (out KeyList, err error) {
	err = readServer(ctx, r, in.Server, func(tx *db.Tx, server *model.Server) error {
		out.Keys, err = tx.Keys(server.ID)
		if err != nil || !slices.ContainsFunc(out.Keys, func(key model.Key) bool { return len(key.Tools) > 0 }) {
			return err
		}
		inventory, err := s.Catalog.Inventory(tx, server)
		if err != nil {
			return err
		}
		out.Unmatched = map[string]Warned{}
		for _, key := range out.Keys {
			var warned Warned
			warned.warn(inventory.Unmatched(key.Tools)...)
			if key.RevokedAt == 0 && len(warned.Warnings) > 0 {
				out.Unmatched[key.Label()] = warned
			}
		}
		return nil
	})
	return out, err
}

type CreateKey struct {
	ServerRef
	KeyDefinition
}

type CreatedKey struct {
	Key    model.Key `json:"key"`
	Secret string    `json:"secret"`
	Warned
}

func (CreateKey) Spec() op.Spec {
	return op.Spec{
		Name: "registry_create_key", Scope: model.Admin, Effect: op.Adds,
		Description: "Create a key for a server, with a random secret unless one is given. " +
			"The secret is shown only this once. The URL is /rnacos/mcp/{server}/{secret}.",
	}
}

func (in CreateKey) Run(ctx context.Context, s *Service, r *op.Request) (out CreatedKey, err error) {
	out.Secret = in.Secret
	if in.Secret == "" {
		out.Secret = "cf_" + strings.ToLower(rand.Text())
	}
	if err := CheckKeySecret(out.Secret); err != nil {
		return CreatedKey{}, err
	}
	if in.ExpiresAt != 0 && in.ExpiresAt <= model.Now() {
		return CreatedKey{}, model.Invalid("expiresAt", "registry.key_expiry_past", "is in the past")
	}
	_, err = s.editServer(ctx, r, ServerEdit{Server: in.Server}, func(tx *db.Tx, server *model.Server) (string, error) {
		keys, err := tx.Keys(server.ID)
		if err != nil {
			return "", err
		}
		out.Key = NewKey(server, out.Secret)
		if err := SetOwner(tx, r.Caller, &out.Key, in.User); err != nil {
			return "", err
		}
		if KeyWithHash(keys, out.Key.Hash) >= 0 {
			return "", model.Invalid("secret", "registry.key_secret_taken",
				"is or was another key of this server; a revoked key is never revived")
		}
		if err := in.Define(&out.Key); err != nil {
			return "", err
		}
		if ActiveKey(keys, out.Key.Label()) >= 0 {
			return "", KeyNameTaken(in.Name)
		}
		if err := checkOwnerHasAccess(tx, server, &out.Key); err != nil {
			return "", err
		}
		return "key " + out.Key.Label(), s.saveKey(tx, server, &out.Key, &out.Warned)
	})
	return out, err
}

// KeyRef names a key that is not revoked.
type KeyRef struct {
	Server string `json:"server" jsonschema:"required,minLength=1" doc:"Unique key of the server."`
	Key    string `json:"key" jsonschema:"required,minLength=1" doc:"Name or id of the key; USER/NAME for a person's."`
}

type KeyChanged struct {
	Key model.Key `json:"key"`
	Warned
}

func (s *Service) editKey(
	ctx context.Context, r *op.Request, ref KeyRef, ifRevision int64, fn func(*model.Key) error,
) (out KeyChanged, err error) {
	_, err = s.editServer(ctx, r, ServerEdit{ref.Server, ifRevision},
		func(tx *db.Tx, server *model.Server) (string, error) {
			keys, err := tx.Keys(server.ID)
			if err != nil {
				return "", err
			}
			at := ActiveKey(keys, ref.Key)
			if at < 0 {
				// Not quoted: someone may have pasted the secret instead of the name.
				return "", model.Errorf(model.NotFound, "registry.key_not_found",
					"server %q has no active key of that name or id", ref.Server)
			}
			out.Key = keys[at]
			if err := fn(&out.Key); err != nil || reflect.DeepEqual(out.Key, keys[at]) {
				return op.Unchanged, err
			}
			if out.Key.Applied && out.Key.RevokedAt == 0 {
				server.AppliedDigest = "" // The next apply must not undo this unasked.
			}
			return "key " + out.Key.Label(), s.saveKey(tx, server, &out.Key, &out.Warned)
		})
	return out, err
}

type UpdateKey struct {
	KeyRef
	Scopes        model.Scopes `json:"scopes,omitzero" jsonschema:"minItems=1"`
	Tools         model.Globs  `json:"tools,omitzero" doc:"Globs, and denials as !GLOB; an empty list allows every tool."`
	ReadOnly      *bool        `json:"readOnly,omitzero" doc:"Admit only tools that are annotated read-only."`
	ExpiresAt     *model.Time  `json:"expiresAt,omitzero"`
	NeverExpires  bool         `json:"neverExpires,omitzero" doc:"Remove the expiry."`
	RatePerMinute *int         `json:"ratePerMinute,omitzero" jsonschema:"minimum=0"`
	IfRevision    int64        `json:"ifRevision,omitzero" doc:"Refuse if the server's revision is no longer this one."`
}

func (UpdateKey) Spec() op.Spec {
	return op.Spec{
		Name: "registry_update_key", Scope: model.Admin, Effect: op.Updates,
		Description: "Change the given rights or limits of a key. It holds at once.",
	}
}

func (in UpdateKey) Run(ctx context.Context, s *Service, r *op.Request) (KeyChanged, error) {
	return s.editKey(ctx, r, in.KeyRef, in.IfRevision, func(key *model.Key) error {
		if in.Scopes != nil {
			key.Scopes = in.Scopes
		}
		if in.Tools != nil {
			key.Tools = in.Tools
		}
		op.Assign(&key.ReadOnly, in.ReadOnly)
		op.Assign(&key.RatePerMinute, in.RatePerMinute)
		op.Assign(&key.ExpiresAt, in.ExpiresAt)
		if in.NeverExpires {
			key.ExpiresAt = 0
		}
		return in.Tools.CheckWithDenials("tools")
	})
}

type RevokeKey struct{ KeyRef }

func (RevokeKey) Spec() op.Spec {
	return op.Spec{
		Name: "registry_revoke_key", Scope: model.Admin, Effect: op.Deletes,
		Description: "Revoke a key for good, and end its streams.",
	}
}

func (in RevokeKey) Run(ctx context.Context, s *Service, r *op.Request) (KeyChanged, error) {
	return s.editKey(ctx, r, in.KeyRef, 0, func(key *model.Key) error {
		key.RevokedAt = model.Now()
		return nil
	})
}
