package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// namedNamespaces lists the namespaces, with the default one under the name that people know.
func namedNamespaces(v *visit) (registry.NamespaceList, error) {
	list, err := do(v, registry.ListNamespaces{WithDeleted: true})
	for i, namespace := range list.Namespaces {
		list.Namespaces[i].Name = web.NamespaceName(namespace.Name)
	}
	return list, err
}

func listNamespaces(v *visit) error {
	all, err := namedNamespaces(v)
	if err != nil {
		return err
	}
	shown, paging := pageOf(v, searched(v, all.Namespaces, func(n model.Namespace) string { return n.Name }))
	return v.render(web.NamespacesPage(shown, all.Deleted, paging))
}

func getNamespace(v *visit) (model.Namespace, error) {
	all, err := namedNamespaces(v)
	if err != nil {
		return model.Namespace{}, err
	}
	for _, namespace := range all.Namespaces {
		if web.NamespaceSegment(namespace.Name) == v.param("name") {
			return namespace, nil
		}
	}
	return model.Namespace{}, model.Missing("namespace", v.param("name"))
}

func createNamespace(v *visit) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.SaveNamespace{MustBeNew: true})
	if ok {
		return v.done("/namespaces", "common.created", "Name", f.Get("name"))
	}
	return v.render(web.NewNamespacePage(f))
}

func editNamespace(v *visit, namespace model.Namespace) error {
	f := web.FormOf(namespace)
	_, ok := submit(
		v,
		f,
		registry.SaveNamespace{Name: namespace.Name, Seen: v.seen(f, op.SeenAs(namespace.Description))},
	)
	if ok {
		return v.done("/namespaces", "common.saved", "Name", namespace.Name)
	}
	return v.render(web.EditNamespacePage(f, namespace))
}

func deleteNamespace(v *visit, namespace model.Namespace) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.DeleteNamespace{Name: namespace.Name})
	if ok {
		if v.page.Namespace == namespace.Name {
			v.enterNamespace("")
		}
		return v.done("/namespaces", "common.deleted", "Name", namespace.Name)
	}
	holdings, err := do(v, registry.CountNamespace{Name: namespace.Name})
	if err != nil {
		return err
	}
	return v.render(web.DeleteNamespacePage(f, namespace, holdings))
}
