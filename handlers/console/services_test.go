package console_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestServicesInABrowser(t *testing.T) {
	app := apptest.Start(t)
	nacos := apptest.StartNacos(t, false)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Inspect("services-empty", "/services")
	b.Follow(`a[href$="/services/nacos"]`)
	b.Submit("url", nacos.URL, "username", apptest.NacosUser, "password", "wrong")
	b.Sees("Saved, but it does not work yet: the registry refused the user name or password")
	b.Screenshot("nacos-refused")
	b.Submit("password", apptest.NacosPassword)
	b.Sees("The registry answers")
	b.Inspect("nacos", "/services/nacos")
	b.Submit("refresh", "2s")
	b.Sees("The registry answers")

	nacos.Set("public/DEFAULT_GROUP/orders",
		apptest.NacosInstance("192.0.2.1:8080", 1, true, true), apptest.NacosInstance("192.0.2.2:8080", 3, true, true))
	app.Apply(`{toolSpecs: [{name: a}, {name: b}], servers: [{uniqueKey: shop, tools: [
		{toolName: a, routeRule: {url: /a, serviceName: orders}}, {toolName: b, routeRule: {url: /b, serviceName: stock}}]}]}`)
	b.Inspect("service-new", "/services/new")
	b.Submit("name", "账单/v2 <b>", "addresses", "billing.invalid")
	b.Sees("hould be host:port")
	b.Submit("addresses", "billing.invalid:80\nbilling.invalid:81 weight=2")
	b.Sees("账单/v2 <b>", "billing.invalid:81", "192.0.2.2:8080", "weight 3", "No instance")
	b.Inspect("services", "/services")

	b.Follow(`a[href*="/services/edit"]`)
	b.Submit("addresses", "billing.invalid:82")
	b.Sees("billing.invalid:82")
	b.Follow(`a[href*="/services/delete"]`)
	b.Submit()
	b.Sees("Deleted 账单/v2 <b>")
	b.Follow(`a[href$="/services/nacos/delete"]`)
	b.Submit()
	b.Sees("disconnected", "this namespace has no Nacos registry")
}
