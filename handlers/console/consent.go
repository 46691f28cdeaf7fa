package console

import (
	"net/http"
	"strings"

	"github.com/catflap/catflap/handlers/authorize"
	"github.com/catflap/catflap/web"
)

// askConsent is OAuth's authorization endpoint. Anyone can register a redirect URI, so the browser
// goes to one only when the person presses a button, even with an error.
func askConsent(v *visit) error {
	request := authorize.Review{Query: v.r.URL.RawQuery}
	if v.r.Method == http.MethodPost {
		out, err := do(v, authorize.Decide{Review: request, Allow: v.r.PostForm.Get("decision") == "allow"})
		if err != nil {
			return err
		}
		v.w.Header().Set("Location", out.Location)
		v.w.WriteHeader(http.StatusSeeOther)
		return nil
	}
	consent, err := do(v, request)
	if err != nil {
		return err
	}
	if consent.Refusal != nil {
		v.status = statusOf(consent.Refusal.Code)
	}
	// Browsers hold every redirect after a form to form-action: ours to the client, and the client's own onward.
	targets := "form-action 'self' https: " + consent.Destination.Scheme + ":"
	v.w.Header().Set("Content-Security-Policy", strings.Replace(contentSecurityPolicy, "form-action 'self'", targets, 1))
	return v.render(web.ConsentPage(consent))
}

func listOwnClients(v *visit) error {
	list, err := do(v, authorize.ListClients{})
	if err != nil {
		return err
	}
	return v.render(web.OwnClientsPage(pageOf(v, list.Clients)))
}

func revokeOwnClient(v *visit) error {
	revoked, err := do(v, authorize.RevokeClient{ID: v.param("id")})
	if err != nil {
		return err
	}
	return v.done("/me/clients", "clients.was_revoked", "Name", revoked.ClientName)
}
