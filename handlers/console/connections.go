package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func listConnections(v *visit) error {
	list, err := do(v, registry.ListConnections{})
	if err != nil {
		return err
	}
	return v.render(web.ConnectionsPage(pageOf(v, list.Connections)))
}

func getConnection(v *visit) (registry.ConnectionDetail, error) {
	return do(v, registry.GetConnection{ConnectionRef: registry.ConnectionRef{Name: v.param("name")}})
}

func showConnectionDetail(v *visit, detail registry.ConnectionDetail) error {
	grants, paging := pageOf(v, detail.Grants)
	return v.render(web.ConnectionPage(detail.Connection, grants, paging))
}

func createConnection(v *visit) error {
	save := registry.SaveConnection{OnlyNew: true}
	save.Per = model.PerPerson
	if v.query("kind") == "oauth" {
		save.OAuth = &model.ConnectionOAuth{}
	} else {
		save.Token = &model.TokenPlace{}
	}
	return saveConnection(v, save, "common.created")
}

func editConnection(v *visit, detail registry.ConnectionDetail) error {
	save := registry.SaveConnection{ConnectionDefinition: detail.Connection.ConnectionDefinition}
	return saveConnection(v, save, "common.saved")
}

func saveConnection(v *visit, save registry.SaveConnection, message web.Msg) error {
	f := web.FormOf(save.ConnectionDefinition)
	saved, ok := submit(v, f, save)
	if ok {
		name := saved.Connection.Name
		return v.done(web.Path("/connections", name, "people"), message, "Name", name)
	}
	return v.render(web.ConnectionFormPage(f, save.Name, save.OAuth != nil))
}

func deleteConnection(v *visit, detail registry.ConnectionDetail) error {
	f := web.FormOf(nil)
	name := detail.Connection.Name
	_, ok := submit(v, f, registry.DeleteConnection{ConnectionRef: registry.ConnectionRef{Name: name}})
	if ok {
		return v.done("/connections", "common.deleted", "Name", name)
	}
	tools, paging := pageOf(v, detail.Tools)
	return v.render(web.DeleteConnectionPage(f, detail.Connection, tools, paging))
}
