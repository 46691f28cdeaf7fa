package rnacos

import (
	"io"
	"net/http"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/site"
)

// The paths that catflap apply and export use with --url.
const (
	ApplyPath  = "/rnacos/v1/registry/apply"
	ExportPath = "/rnacos/v1/registry/export"
)

const maxConfig = 64 << 20

var errNotAdmin = model.Errorf(model.PermissionDenied, "rnacos.admin_key_required",
	"this needs a valid key that has the admin scope; make one with catflap key create SERVER NAME --scope admin")

// Apply runs registry_apply on the request's body, with the rights of its key.
func (d *Door) Apply(w http.ResponseWriter, r *http.Request) {
	d.administer(w, r, apply.Apply{}.Spec())
}

// Export runs registry_export with the rights of the request's key.
func (d *Door) Export(w http.ResponseWriter, r *http.Request) {
	d.administer(w, r, apply.Export{}.Spec())
}

// administer answers as catflap call does, so that an error keeps its code and its field.
func (d *Door) administer(w http.ResponseWriter, r *http.Request, operation op.Spec) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	reply, err := d.runAsKey(w, r, operation)
	if err != nil {
		failure := op.Coded(err)
		w.WriteHeader(statusOf(failure.Code))
		reply = op.FailureJSON(failure)
	}
	_, _ = w.Write(reply) // Only a client that has gone can fail it.
}

func (d *Door) runAsKey(w http.ResponseWriter, r *http.Request, operation op.Spec) ([]byte, error) {
	caller, err := d.administrator(r, operation)
	if err != nil {
		return nil, err
	}
	var arguments []byte
	if r.Method == http.MethodPost {
		if arguments, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxConfig)); err != nil {
			return nil, model.NewError(model.InvalidInput, "body", model.PhraseOf(err))
		}
	}
	output, err := d.Ops.Call(r.Context(), caller, operation.Name, arguments)
	if err != nil {
		return nil, err
	}
	return output.JSON()
}

// administrator is the request's key as a caller. Being local counts for nothing here.
func (d *Door) administrator(r *http.Request, operation op.Spec) (*op.Caller, error) {
	secret, _ := site.Bearer(r.Header)
	query := r.URL.Query()
	namespace := model.CanonicalNamespace(query.Get("namespaceId"))
	var callers []*op.Caller
	for _, key := range d.Catalog.KeysWithSecret(secret) {
		caller := key.Caller(model.DoorAPI)
		if !caller.Scopes.Allow(operation.Scope) {
			continue
		}
		if err := key.CheckOperation(d.Ops.Find(operation.Name).Info()); err != nil {
			return nil, d.Ops.Guard.Refuse(caller, operation.Name, op.Coded(err))
		}
		caller.Confirmed = true
		callers = append(callers, caller)
	}
	if len(callers) == 0 {
		return nil, errNotAdmin
	}
	callers = slices.DeleteFunc(callers, func(c *op.Caller) bool {
		return query.Has("namespaceId") && c.Namespace != namespace
	})
	switch {
	case len(callers) == 0:
		return nil, model.Errorf(model.PermissionDenied, "rnacos.key_of_other_namespace",
			"this key belongs to another namespace")
	case slices.ContainsFunc(callers, func(c *op.Caller) bool { return c.Namespace != callers[0].Namespace }):
		return nil, model.Invalid("namespace", "rnacos.key_in_several_namespaces",
			"is needed, because this secret is a key in more than one")
	default:
		return callers[0], nil
	}
}

func statusOf(code model.Code) int {
	switch code {
	case model.PermissionDenied, model.ToolDisabled:
		return http.StatusForbidden
	case model.InvalidInput, model.NotFound:
		return http.StatusBadRequest
	case model.Conflict:
		return http.StatusConflict
	case model.RateLimited:
		return http.StatusTooManyRequests
	default:
		return http.StatusInternalServerError
	}
}
