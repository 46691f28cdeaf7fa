package registry

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

// maxOwnKeys bounds the keys that a person holds, together with those that they made and revoked within a day.
const maxOwnKeys = 100

type ListOwnServers struct{}

// OwnServer is all that a person learns of a server that they may use.
type OwnServer struct {
	UniqueKey     string       `json:"uniqueKey"`
	Name          string       `json:"name"`
	Description   string       `json:"description"`
	Scopes        model.Scopes `json:"scopes"`
	RatePerMinute int          `json:"ratePerMinute,omitzero"`
	Tools         []OwnTool    `json:"tools"`
}

type OwnTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	ReadOnly    bool   `json:"readOnly,omitzero"`
}

type OwnServers struct {
	Servers []OwnServer `json:"servers"`
}

func (ListOwnServers) Spec() op.Spec {
	return op.Spec{
		Name: "me_list_servers", Scope: model.Self, Effect: op.Reads,
		Description: "List the servers that you may use, in every namespace, with the tools that you may call.",
	}
}

func (ListOwnServers) Run(ctx context.Context, s *Service, r *op.Request) (out OwnServers, err error) {
	user, err := r.User(ctx)
	if err != nil {
		return out, err
	}
	for _, key := range s.Catalog.AdmitEverywhere(user.ID) {
		server := OwnServer{
			UniqueKey: key.Server.UniqueKey, Name: key.Server.Name, Description: key.Server.Description,
			Scopes: key.Scopes, RatePerMinute: key.Server.AccessRules().Covering(&user).RatePerMinute(),
		}
		server.Tools = slices.Grow(server.Tools, len(key.Callable()))
		for _, info := range key.Callable() {
			server.Tools = append(server.Tools, OwnTool{info.Name, info.Description, info.ReadOnly()})
		}
		out.Servers = append(out.Servers, server)
	}
	return out, nil
}

type ListOwnKeys struct{}

type OwnKey struct {
	model.Key
	Server string `json:"server"`
	// Suspended is set while the person's access leaves the key nothing.
	Suspended bool `json:"suspended,omitzero"`
}

type OwnKeys struct {
	Keys []OwnKey `json:"keys"`
}

func (ListOwnKeys) Spec() op.Spec {
	return op.Spec{
		Name: "me_list_keys", Scope: model.Self, Effect: op.Reads, Description: "List your keys that are not revoked.",
	}
}

func (ListOwnKeys) Run(ctx context.Context, s *Service, r *op.Request) (out OwnKeys, err error) {
	user, err := r.User(ctx)
	if err != nil {
		return out, err
	}
	keys, err := db.Get(ctx, s.Store, func(tx *db.Tx) ([]model.Key, error) { return tx.KeysOf(user.ID) })
	for _, key := range keys {
		server := s.Catalog.ServerByID(key.ServerID)
		if server != nil {
			suspended := !key.Expired() && server.Key(key.ID) == nil
			out.Keys = append(out.Keys, OwnKey{Key: key, Server: server.UniqueKey, Suspended: suspended})
		}
	}
	return out, err
}

type CreateOwnKey struct {
	ServerRef
	Name      string       `json:"name" jsonschema:"required,minLength=1,maxLength=100" doc:"Where the key is used, such as laptop."`
	Scopes    model.Scopes `json:"scopes,omitempty" jsonschema:"maxItems=6" doc:"All that you have when left out."`
	Tools     model.Globs  `json:"tools,omitempty" jsonschema:"maxItems=50" doc:"Limits the key to tools that match these globs. !GLOB denies."`
	ReadOnly  bool         `json:"readOnly,omitzero" doc:"Admit only tools that are annotated read-only."`
	ExpiresAt model.Time   `json:"expiresAt,omitzero" doc:"RFC 3339 time, or a date (midnight UTC)."`
}

func (CreateOwnKey) Spec() op.Spec {
	return op.Spec{
		Name: "me_create_key", Scope: model.Self, Effect: op.Adds, MaxText: 400,
		Description: "Create a key that acts as you, and never does more than you may. Its secret is shown only once.",
	}
}

func (in CreateOwnKey) Run(ctx context.Context, s *Service, r *op.Request) (CreatedKey, error) {
	user, err := r.User(ctx)
	if err != nil {
		return CreatedKey{}, err
	}
	server := s.Catalog.Server(in.Server)
	if server == nil || server.Admit(&catalog.Pass{UserID: user.ID}) == nil {
		return CreatedKey{}, model.Within("server", model.Missing("server", in.Server))
	}
	count, err := db.Get(ctx, s.Store, func(tx *db.Tx) (int, error) {
		return tx.CountKeysOf(user.ID, model.Now().AddDays(-1))
	})
	if err != nil {
		return CreatedKey{}, err
	}
	if count >= maxOwnKeys {
		return CreatedKey{}, model.Errorf(model.RateLimited, "registry.too_many_own_keys",
			"you have %d keys, counting the revoked ones made in the last day; revoke some, or try tomorrow", count)
	}
	enterNamespaceOf(r, server)
	out, err := CreateKey{ServerRef: in.ServerRef, KeyDefinition: KeyDefinition{
		User: user.Name, Name: in.Name, Scopes: in.Scopes, Tools: in.Tools, ReadOnly: in.ReadOnly,
		ExpiresAt: in.ExpiresAt,
	}}.Run(ctx, s, r)
	out.Warned = Warned{} // They would tell of tools that the person may not see.
	return out, err
}

// enterNamespaceOf moves the rest of a call, and so its entries in the logs, to a server's namespace.
func enterNamespaceOf(r *op.Request, server *catalog.LiveServer) {
	caller := *r.Caller
	caller.Namespace = server.Namespace
	r.Caller = &caller
}

type RevokeOwnKey struct {
	ID string `json:"id" jsonschema:"required,minLength=1" doc:"Id of the key, from me_list_keys."`
}

func (RevokeOwnKey) Spec() op.Spec {
	return op.Spec{
		Name: "me_revoke_key", Scope: model.Self, Effect: op.Deletes,
		Description: "Revoke one of your keys for good, and end its streams.",
	}
}

func (in RevokeOwnKey) Run(ctx context.Context, s *Service, r *op.Request) (KeyChanged, error) {
	own, err := ListOwnKeys{}.Run(ctx, s, r)
	if err != nil {
		return KeyChanged{}, err
	}
	at := slices.IndexFunc(own.Keys, func(key OwnKey) bool { return key.ID == in.ID })
	var server *catalog.LiveServer
	if at >= 0 {
		server = s.Catalog.ServerByID(own.Keys[at].ServerID)
	}
	if server == nil {
		return KeyChanged{}, model.Missing("key", in.ID)
	}
	enterNamespaceOf(r, server)
	return RevokeKey{KeyRef{Server: server.UniqueKey, Key: in.ID}}.Run(ctx, s, r)
}
