package console

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/backend/oauthclient"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/web"
)

// leavingPolicy is for a form that is answered with a redirect to another site, which browsers hold to form-action.
var leavingPolicy = strings.Replace(contentSecurityPolicy, "form-action 'self'", "form-action 'self' https: http:", 1)

func listOwnConnections(v *visit) error {
	list, err := do(v, connect.List{})
	if err != nil {
		return err
	}
	return v.render(web.OwnConnectionsPage(pageOf(v, list.Connections)))
}

// ownConnection names the connection in the path. A link that was made for one person names them too.
func ownConnection(v *visit) connect.Ref {
	return connect.Ref{Namespace: v.param("namespace"), Name: v.param("name"), User: v.query("user")}
}

func getOwnConnection(v *visit) (connect.Status, error) {
	return do(v, connect.Get{Ref: ownConnection(v)})
}

func connectOwn(v *visit, status connect.Status) error {
	f := web.FormOf(nil)
	if !status.OAuth {
		_, ok := submit(v, f, connect.SetToken{Ref: ownConnection(v)})
		if ok {
			return v.done("/me/connections", "connections.was_connected", "Name", status.Name)
		}
		return v.render(web.ConnectAccountPage(f, status))
	}
	link, ok := submit(v, f, connect.BeginSignIn{Ref: ownConnection(v)})
	if ok {
		http.Redirect(v.w, v.r, link.URL, http.StatusSeeOther)
		return nil
	}
	v.w.Header().Set("Content-Security-Policy", leavingPolicy)
	return v.render(web.ConnectAccountPage(f, status))
}

func finishConnecting(v *visit) error {
	status, err := do(v, connect.FinishSignIn{
		State: v.query("state"), Code: v.query("code"), Issuer: v.query("iss"),
		Error: v.query("error"), ErrorDescription: v.query("error_description"),
	})
	if err != nil {
		return err
	}
	return v.done("/me/connections", "connections.was_connected", "Name", status.Name)
}

func disconnectOwn(v *visit, status connect.Status) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, connect.Disconnect{Ref: ownConnection(v)})
	if ok {
		return v.done("/me/connections", "connections.was_disconnected", "Name", status.Name)
	}
	return v.render(web.DisconnectPage(f, status, v.query("user")))
}

func sendClientDocument(v *visit) error {
	v.w.Header().Set("Content-Type", "application/json")
	return json.MarshalWrite(v.w, oauthclient.DocumentOf(v.Site.URL()))
}
