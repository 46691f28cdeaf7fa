package httptool

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/op"
)

// ServiceOfRoute names the service that a rule calls, unless its URL has a host.
func ServiceOfRoute(namespace string, rule *model.RouteRule) (model.ServiceKey, bool) {
	a, err := parseAddress(rule.URL, rule.Protocol)
	return serviceKey(namespace, rule), err == nil && a.discovered
}

// ServiceOf is ServiceOfRoute for a tool of any kind.
func ServiceOf(tool op.Tool) (model.ServiceKey, bool) {
	if t, ok := tool.(*httpTool); ok && t.address.discovered {
		return serviceKey(t.namespace, &t.rule), true
	}
	return model.ServiceKey{}, false
}

func serviceKey(namespace string, rule *model.RouteRule) model.ServiceKey {
	group := cmp.Or(rule.ServiceGroup, nacos.DefaultGroup)
	return model.ServiceKey{Namespace: namespace, Group: group, Name: rule.ServiceName}
}
