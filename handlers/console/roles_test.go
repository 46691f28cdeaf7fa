package console_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/console"
)

// leastRoles is written by hand, so that a route which is new or loosened fails until someone has
// decided here who may use it. TestEveryRouteRefusesStrangersAndLesserRoles holds each route to its scope.
var leastRoles = map[model.Role]string{
	"anyone": `/setup /sign-in /sign-in/sso /sign-in/sso/callback /join /preferences /client-metadata.json`,
	model.Member: `/ /find /me/sign-in /password /sign-out /oauth/authorize /me/clients /me/clients/{id}/revoke
		/me/connections /me/connections/callback
		/me/connections/{namespace}/{name}/connect /me/connections/{namespace}/{name}/disconnect
		/me/memories /me/memories/{id} /me/memories/{id}/delete /me/chats /me/chats/{id} /me/chats/{id}/delete
		/me /me/servers/{server} /me/keys /me/keys/new /me/keys/{id}/revoke /me/calls /me/password`,
	model.Viewer: `/overview /namespaces /playground /usage /connections /services /models
		/audit /audit/export /calls /calls/export /calls/{id} /tool-specs /tool-specs/view
		/servers /servers/{server} /servers/{server}/changes /servers/{server}/connect /servers/{server}/releases
		/servers/{server}/releases/{number} /servers/{server}/switches /servers/{server}/tools
		/servers/{server}/overrides
		/upstreams /upstreams/{name} /upstreams/{name}/prompts /upstreams/{name}/resources /upstreams/{name}/tools
		/upstreams/{name}/changes /upstreams/{name}/waiting /servers/{server}/size
		/chats /chats/{chat} /chats/{chat}/messages/{message}
		/characters /characters/{id} /characters/{id}/avatar /characters/{id}/export /memories /memories/{id} /knowledge /knowledge/{id}
		/world-books /world-books/{id} /world-books/{id}/export /world-books/{book}/entries /world-books/{book}/entries/{id}`,
	model.Editor: `/import /import/openapi /import/openapi/tools /tool-specs/new /tool-specs/edit /tool-specs/delete
		/servers/new /servers/{server}/builtin /servers/{server}/delete /servers/{server}/discard /servers/{server}/publish
		/servers/{server}/overrides/edit /servers/{server}/overrides/remove /servers/{server}/overrides/fields
		/servers/{server}/releases/{number}/rollback /servers/{server}/route /servers/{server}/settings
		/servers/{server}/tools/add /servers/{server}/tools/remove /servers/{server}/upstream
		/upstreams/new /upstreams/paste /upstreams/{name}/edit /upstreams/{name}/delete /upstreams/{name}/refresh
		/chats/new /chats/{chat}/archive /chats/{chat}/unarchive /chats/{chat}/edit /chats/{chat}/delete /chats/{chat}/reply
		/chats/{chat}/messages/{message}/decide /chats/{chat}/messages/{message}/regenerate /chats/{chat}/messages/{message}/stop
		/chats/{chat}/messages/{message}/edit /chats/{chat}/messages/{message}/delete
		/characters/new /characters/{id}/edit /characters/{id}/delete /characters/{id}/picture /characters/{id}/picture/remove
		/memories/new /memories/{id}/edit /memories/{id}/delete /knowledge/new /knowledge/{id}/edit /knowledge/{id}/delete
		/world-books/new /world-books/{id}/edit /world-books/{id}/delete
		/world-books/{book}/entries/new /world-books/{book}/entries/{id}/edit /world-books/{book}/entries/{id}/delete`,
	model.Administrator: `/welcome /welcome/contact /nodes /calls/retention /upstreams/new-command /upstreams/{name}/approve
		/sso /sso/delete /users/{name}/links /users/{name}/links/remove
		/connections/new /connections/{name}/people /connections/{name}/edit /connections/{name}/delete
		/search /models/new /models/{model}/edit /models/{model}/delete
		/servers/{server}/keys /servers/{server}/keys/new /servers/{server}/keys/{id}/edit /servers/{server}/keys/{id}/revoke
		/servers/{server}/oauth /servers/{server}/oauth/remove /servers/{server}/switches/set
		/servers/{server}/switches/new /servers/{server}/switches/remove
		/services/new /services/edit /services/delete /services/nacos /services/nacos/delete
		/backups /backups/download /backups/run /backups/{name}/delete /backups/{name}/download
		/namespaces/new /namespaces/{name}/edit /namespaces/{name}/delete
		/servers/{server}/access /servers/{server}/access/new
		/servers/{server}/access/{number}/edit /servers/{server}/access/{number}/delete
		/users/invitations /users/invitations/new /users/invitations/{id}/revoke
		/users /users/new /users/{name}/edit /users/{name}/password /users/{name}/private /users/{name}/delete`,
}

func TestEveryRouteNeedsTheRoleDecidedForIt(t *testing.T) {
	for _, route := range console.Routes() {
		least := model.Role("anyone")
		if route.Scope != console.Anyone {
			least = model.Roles[slices.IndexFunc(model.Roles, func(role model.Role) bool {
				return route.Scope == console.SignedIn || role.Scopes().Allow(route.Scope)
			})]
		}
		if !slices.Contains(strings.Fields(leastRoles[least]), route.Path) {
			t.Errorf("%s is open to %s, which leastRoles does not say", route.Path, least)
		}
	}
}
