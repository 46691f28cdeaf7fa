package mcp

import (
	"crypto/rand"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// urlElicitationRequired is the error by which revision 2025-11-25 sends a person to a URL.
	urlElicitationRequired = -32042
	connectInput           = "catflap_connect"
)

type urlElicitation struct {
	Mode    string `json:"mode"`
	ID      string `json:"elicitationId,omitzero"`
	URL     string `json:"url"`
	Message string `json:"message"`
}

// elicitsURL reports whether the client can open the page that mends a failure. One that has been
// asked already gets the failure itself, so that asking ends.
func (r *request) elicitsURL(failure *model.Error) bool {
	return failure.URL != "" && wire.Member(r.Capabilities(), "elicitation", "url") != nil &&
		wire.Member(r.message.Params.Raw, "inputResponses", connectInput) == nil
}

// askToConnect answers with a URL elicitation, in the form of the client's revision.
func (r *request) askToConnect(failure *model.Error) error {
	elicitation := urlElicitation{Mode: "url", URL: failure.URL, Message: failure.Message}
	if !r.stateless {
		elicitation.ID = rand.Text()
	}
	params, err := json.Marshal(elicitation)
	if err != nil {
		return err
	}
	if !r.stateless {
		refusal := wire.Errorf(urlElicitationRequired, "%s: %s", failure.Code, failure.Message)
		refusal.Data = []byte(`{"elicitations":[` + string(params) + `]}`)
		return refusal
	}
	r.reply.write(`{"resultType":"input_required","inputRequests":{"` + connectInput +
		`":{"method":"elicitation/create","params":` + string(params) + `}}}`)
	return nil
}
