package console

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func init() {
	register(
		page("/namespaces", model.RegistryRead, listNamespaces),
		form("/namespaces/new", model.Host, createNamespace),
		form("/namespaces/{name}/edit", model.Host, editNamespace),
		form("/namespaces/{name}/delete", model.Host, deleteNamespace),
	)
}

// namedNamespaces lists the namespaces that match, with the default one under the name that people know.
func namedNamespaces(v *visit, match func(name string) bool) (matching []model.Namespace, err error) {
	list, err := do(v, registry.ListNamespaces{})
	for _, namespace := range list.Namespaces {
		if namespace.Name = web.NamespaceName(namespace.Name); match(namespace.Name) {
			matching = append(matching, namespace)
		}
	}
	return matching, err
}

func listNamespaces(v *visit) error {
	all, err := namedNamespaces(v, func(name string) bool {
		return strings.Contains(strings.ToLower(name), strings.ToLower(v.query("q")))
	})
	if err != nil {
		return err
	}
	shown, paging := pageOf(v, all)
	return v.render(web.NamespacesPage(shown, paging))
}

func namespaceInPath(v *visit) (model.Namespace, error) {
	found, err := namedNamespaces(v, func(name string) bool { return name == v.param("name") })
	if err != nil {
		return model.Namespace{}, err
	} else if len(found) == 0 {
		return model.Namespace{}, model.Missing("namespace", v.param("name"))
	}
	return found[0], nil
}

func createNamespace(v *visit) error {
	f, input := web.FormOf(nil), registry.SaveNamespace{}
	if v.decode(f, &input) {
		// Saving would replace the description of one that exists, which this form does not show.
		var err error = model.Invalid("name", "is already taken")
		if input.Name == "" || !slices.Contains(v.page.Namespaces, model.CanonicalNamespace(input.Name)) {
			_, err = do(v, input)
		}
		if v.accept(f, err) {
			return v.done("/namespaces", "common.created", "Name", input.Name)
		}
	}
	return v.render(web.NewNamespacePage(f))
}

func editNamespace(v *visit) error {
	namespace, err := namespaceInPath(v)
	if err != nil {
		return err
	}
	f := web.FormOf(namespace)
	if _, ok := submit(v, f, registry.SaveNamespace{Name: namespace.Name}); ok {
		return v.done("/namespaces", "common.saved", "Name", namespace.Name)
	}
	return v.render(web.EditNamespacePage(f, namespace))
}

func deleteNamespace(v *visit) error {
	namespace, err := namespaceInPath(v)
	if err != nil {
		return err
	}
	f := web.FormOf(nil)
	if _, ok := submit(v, f, registry.DeleteNamespace{Name: namespace.Name}); ok {
		return v.done("/namespaces", "common.deleted", "Name", namespace.Name)
	}
	return v.render(web.DeleteNamespacePage(f, namespace))
}
