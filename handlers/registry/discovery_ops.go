package registry

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// DiscoveryOperations lists the operations on services. Whoever sets a service's addresses receives the
// secrets of the routes that call it, so changes need the admin scope.
func (s *Service) DiscoveryOperations() []op.Tool {
	return []op.Tool{
		op.Define(s.Store, s, ListServices{}),
		op.Define(s.Store, s, GetService{}),
		op.Define(s.Store, s, SaveService{}),
		op.Define(s.Store, s, DeleteService{}),
		op.Define(s.Store, s, GetNacos{}),
		op.Define(s.Store, s, SaveNacos{}),
		op.Define(s.Store, s, CheckNacos{}),
		op.Define(s.Store, s, DeleteNacos{}),
	}
}

type ListServices struct{}

type ServiceList struct {
	Services []ServiceSummary `json:"services"`
}

type ServiceSummary struct {
	model.ServiceKey
	model.ServiceState
	Fixed bool `json:"fixed"`
	// UsedBy holds the unique keys of the servers whose live release calls it.
	UsedBy []string `json:"usedBy"`
	// InDrafts holds those whose draft does.
	InDrafts []string `json:"inDrafts,omitempty"`
}

func (ListServices) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_services", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List the fixed services and those that live routes call, " +
			"each with its current instances or the reason it has none.",
	}
}

func (ListServices) Run(ctx context.Context, s *Service, r *op.Request) (out ServiceList, err error) {
	var users, drafts map[model.ServiceKey][]string
	isFixed := map[model.ServiceKey]bool{}
	err = r.Read(ctx, func(tx *db.Tx) error {
		if users, err = serviceUsers(tx, r.Namespace(), liveRelease); err != nil {
			return err
		}
		if drafts, err = serviceUsers(tx, r.Namespace(), draftRelease); err != nil {
			return err
		}
		fixed, err := tx.FixedServices(r.Namespace())
		for _, service := range fixed {
			isFixed[service.ServiceKey] = true
		}
		return err
	})
	if err != nil {
		return out, err
	}
	if err := s.Catalog.DiscoverOnce(ctx); err != nil {
		return out, err
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(users)), maps.Keys(isFixed))
	slices.SortFunc(keys, func(a, b model.ServiceKey) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name))
	})
	keys = slices.Compact(keys)
	for i, state := range s.Catalog.Directory().ServiceStates(ctx, keys) {
		key := keys[i]
		out.Services = append(out.Services, ServiceSummary{key, state, isFixed[key], users[key], drafts[key]})
	}
	return out, nil
}

func liveRelease(server *model.Server) int { return server.LiveRelease }

func draftRelease(*model.Server) int { return model.Draft }

func serviceUsers(
	tx *db.Tx, namespace string, release func(*model.Server) int,
) (map[model.ServiceKey][]string, error) {
	servers, _, err := tx.Servers(namespace, "", Everything)
	users := map[model.ServiceKey][]string{}
	for _, server := range servers {
		bindings, err := tx.Bindings(server.ID, release(&server))
		if err != nil {
			return nil, err
		}
		for _, binding := range bindings {
			if binding.RouteRule == nil {
				continue
			}
			key, ok := httptool.ServiceOfRoute(namespace, binding.RouteRule)
			if ok && !slices.Contains(users[key], server.UniqueKey) {
				users[key] = append(users[key], server.UniqueKey)
			}
		}
	}
	return users, err
}

func serviceIn(r *op.Request, key model.ServiceKey) model.ServiceKey {
	return model.ServiceKey{Namespace: r.Namespace(), Group: cmp.Or(key.Group, model.DefaultGroup), Name: key.Name}
}

type GetService struct{ model.ServiceKey }

func (GetService) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_service", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Get the addresses of a fixed service, as they were saved.",
	}
}

func (in GetService) Run(ctx context.Context, s *Service, r *op.Request) (model.FixedService, error) {
	key := serviceIn(r, in.ServiceKey)
	return db.Get(ctx, s.Store, func(tx *db.Tx) (model.FixedService, error) { return tx.FixedService(key) })
}

type SaveService struct {
	model.FixedService
	MustBeNew bool    `json:"mustBeNew,omitzero" doc:"Refuse if the service already has fixed addresses."`
	Seen      op.Seen `json:"-"`
}

func (SaveService) Spec() op.Spec {
	return op.Spec{
		Name: "registry_save_service", Scope: model.Admin, Effect: op.Updates,
		Description: "Give a service a fixed list of addresses, which holds at once and wins over Nacos.",
	}
}

func (in SaveService) Run(ctx context.Context, s *Service, r *op.Request) (model.FixedService, error) {
	err := s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		if in.Seen != "" {
			stored, err := tx.FixedService(serviceIn(r, in.ServiceKey))
			if err != nil {
				return "", err
			}
			if err := in.Seen.Check("service", op.SeenAs(stored.Addresses)); err != nil {
				return "", err
			}
		}
		action, err := StoreFixedService(tx, r.Namespace(), &in.FixedService)
		if err == nil && in.MustBeNew && action != Created {
			err = model.Invalid("name", "registry.taken", "is already taken")
		}
		return subjectOf(action, in.String()), err
	})
	return in.FixedService, err
}

func subjectOf(action Action, name string) string {
	if action == Unchanged {
		return op.Unchanged
	}
	return name
}

type DeleteService struct{ model.ServiceKey }

func (DeleteService) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_service", Scope: model.Admin, Effect: op.Deletes,
		Description: "Delete a service's fixed addresses. Routes that call it then look it up in Nacos.",
	}
}

func (in DeleteService) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	key := serviceIn(r, in.ServiceKey)
	return Done{}, s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		if _, err := tx.FixedService(key); err != nil {
			return "", err
		}
		return key.String(), tx.DeleteFixedService(key)
	})
}

type GetNacos struct{}

type NacosSetting struct {
	// Nacos is nil when the namespace has none.
	Nacos *model.Nacos `json:"nacos"`
}

func (GetNacos) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_nacos", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Get the r-nacos or Nacos in which this namespace's services are looked up, if any. " +
			"The password is masked.",
	}
}

func (GetNacos) Run(ctx context.Context, s *Service, r *op.Request) (NacosSetting, error) {
	nacos, err := db.Get(ctx, s.Store, func(tx *db.Tx) (*model.Nacos, error) { return tx.Nacos(r.Namespace()) })
	if nacos != nil && !secret.SeesAddresses(r.Caller.Scopes) {
		nacos.URL = secret.OutlineURL(nacos.URL)
	}
	return NacosSetting{nacos}, err
}

type SaveNacos struct {
	model.Nacos
	Seen op.Seen `json:"-"`
}

func (SaveNacos) Spec() op.Spec {
	return op.Spec{
		Name: "registry_save_nacos", Scope: model.Admin, Effect: op.Updates,
		Description: "Set the r-nacos or Nacos in which this namespace's services are looked up. It holds at once.",
	}
}

func (in SaveNacos) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	return Done{}, s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		stored, err := tx.Nacos(r.Namespace())
		if err != nil {
			return "", err
		}
		if err := in.Seen.Check("setting", op.SeenAs(stored)); err != nil {
			return "", err
		}
		action, err := s.StoreNacos(tx, r.Namespace(), in.Nacos)
		return subjectOf(action, secret.OutlineURL(in.URL)), err
	})
}

var errNoNacos = model.Errorf(model.NotFound, "registry.no_nacos", "this namespace has no Nacos registry")

type CheckNacos struct{}

func (CheckNacos) Spec() op.Spec {
	return op.Spec{
		Name: "registry_check_nacos", Scope: model.Admin, Effect: op.Reads,
		Description: "Sign in to this namespace's Nacos and read from it. Fails with the reason if that does not work.",
	}
}

func (CheckNacos) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	setting, err := GetNacos{}.Run(ctx, s, r)
	if err != nil {
		return Done{}, err
	}
	if setting.Nacos == nil {
		return Done{}, errNoNacos
	}
	return Done{}, s.Catalog.Directory().Probe(ctx, catalog.RevealNacos(s.Store, *setting.Nacos))
}

type DeleteNacos struct{}

func (DeleteNacos) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_nacos", Scope: model.Admin, Effect: op.Deletes,
		Description: "Stop looking services up in Nacos. Routes to services without fixed addresses then fail.",
	}
}

func (DeleteNacos) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	return Done{}, s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		nacos, err := tx.Nacos(r.Namespace())
		if err != nil {
			return "", err
		}
		if nacos == nil {
			return "", errNoNacos
		}
		return nacos.URL, tx.DeleteNacos(r.Namespace())
	})
}
