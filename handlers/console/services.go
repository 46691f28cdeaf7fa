package console

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func listServices(v *visit) error {
	setting, err := do(v, registry.GetNacos{})
	if err != nil {
		return err
	}
	list, err := do(v, registry.ListServices{})
	if err != nil {
		return err
	}
	shown, paging := pageOf(v, searched(v, list.Services, registry.ServiceSummary.String))
	return v.render(web.ServicesPage(setting.Nacos, shown, paging))
}

// serviceInQuery reads the service from the query, because its name may be any text.
func serviceInQuery(v *visit) model.ServiceKey {
	return model.ServiceKey{Group: v.query("group"), Name: v.query("name")}
}

func createService(v *visit) error {
	f := web.FormOf(serviceInQuery(v))
	service, ok := submit(v, f, registry.SaveService{MustBeNew: true})
	if ok {
		return v.done("/services", "common.created", "Name", service.Name)
	}
	return v.render(web.NewServicePage(f))
}

func getService(v *visit) (model.FixedService, error) {
	return do(v, registry.GetService{ServiceKey: serviceInQuery(v)})
}

func editService(v *visit, service model.FixedService) error {
	f := web.FormOf(service)
	_, ok := submit(v, f, registry.SaveService{FixedService: service, Seen: v.seen(f, op.SeenAs(service.Addresses))})
	if ok {
		return v.done("/services", "common.saved", "Name", service.Name)
	}
	return v.render(web.EditServicePage(f, service.ServiceKey))
}

func deleteService(v *visit, service model.FixedService) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.DeleteService{ServiceKey: service.ServiceKey})
	if ok {
		return v.done("/services", "common.deleted", "Name", service.Name)
	}
	list, err := do(v, registry.ListServices{})
	if err != nil {
		return err
	}
	var usedBy []string
	for _, listed := range list.Services {
		if listed.String() == service.String() {
			usedBy = slices.Concat(listed.UsedBy, listed.InDrafts)
		}
	}
	slices.Sort(usedBy)
	usedBy = slices.Compact(usedBy)
	return v.render(web.DeleteServicePage(f, service.ServiceKey, usedBy))
}

func editNacos(v *visit) error {
	setting, err := do(v, registry.GetNacos{})
	if err != nil {
		return err
	}
	f := web.FormOf(setting.Nacos)
	_, ok := submit(v, f, registry.SaveNacos{Seen: v.seen(f, op.SeenAs(setting.Nacos))})
	if !ok {
		return v.render(web.NacosPage(f, nil))
	}
	_, problem := do(v, registry.CheckNacos{})
	if problem == nil {
		return v.done("/services", "services.nacos_connected")
	}
	// It is saved all the same: the registry may only be down for now.
	setting, err = do(v, registry.GetNacos{})
	if err != nil {
		return err
	}
	f = web.FormOf(setting.Nacos)
	v.seen(f, op.SeenAs(setting.Nacos))
	return v.render(web.NacosPage(f, problem))
}

func deleteNacos(v *visit) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.DeleteNacos{})
	if ok {
		return v.done("/services", "services.nacos_deleted")
	}
	return v.render(web.DeleteNacosPage(f))
}
