package console

import (
	"net/http"
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

// maxServerChoices bounds a filter's list. Any other server can still be named in the URL.
const maxServerChoices = 100

// readLogFilter lays the URL's query over an input by its JSON names. A period such as 24h stands for a since.
func (v *visit) readLogFilter(input any, period *model.Period) (err error) {
	for _, name := range append([]string{"before", "after"}, web.LogFilterNames...) {
		text := v.query(name)
		if text != "" {
			fieldErr := setField(input, name, fieldValue{texts: []string{text}})
			if err == nil {
				err = fieldErr
			}
		}
	}
	span, ok := web.CallSpans.Named(v.query("period"))
	if ok {
		period.Since = max(period.Since, span.Since(model.Now()))
	}
	return err
}

func (v *visit) serverChoices() ([]web.Choice, error) {
	list, err := do(v, registry.ListServers{Limit: maxServerChoices})
	choices := []web.Choice{{Label: web.T(v.ctx, "logs.all_servers")}}
	for _, server := range list.Servers {
		choices = append(choices, web.Choice{Value: server.UniqueKey, Label: server.UniqueKey})
	}
	return choices, err
}

// logView is what both logs show around their rows. It is nil when the request has been answered.
func (v *visit) logView(newest int64, around model.Neighbours, refusal error) (view *web.LogView, err error) {
	view = &web.LogView{Neighbours: around, Newest: newest, Seen: newest}
	seen, parseErr := strconv.ParseInt(v.query("seen"), 10, 64)
	if parseErr == nil && v.fromScript() {
		// A live log polls in its own namespace, which must not become the one that other tabs are in.
		v.sessionChanged = false
		view.Seen = seen
		if seen == newest && refusal == nil {
			v.w.WriteHeader(http.StatusNoContent)
			return nil, nil
		}
	}
	v.page.Query.Del("seen")
	view.Filter = &web.Form{Values: v.page.Query}
	if model.CodeOf(refusal) == model.InvalidInput {
		v.accept(view.Filter, refusal)
	} else if refusal != nil {
		return nil, refusal
	}
	view.Servers, err = v.serverChoices()
	if err != nil {
		return nil, err
	}
	return view, nil
}

func listLoggedCalls(v *visit) error {
	var in system.ListCalls
	var list system.CallPage
	var newest int64
	err := v.readLogFilter(&in, &in.Period)
	if err == nil {
		list, err = do(v, in)
	}
	if len(list.Calls) > 0 {
		newest = list.Calls[0].ID
	}
	view, err := v.logView(newest, list.Neighbours, err)
	if view == nil {
		return err
	}
	return v.render(web.CallLogPage(view, list))
}

func listAudit(v *visit) error {
	var in system.ListAudit
	var list system.AuditPage
	var newest int64
	err := v.readLogFilter(&in, &in.Period)
	if err == nil {
		list, err = do(v, in)
	}
	if len(list.Entries) > 0 {
		newest = list.Entries[0].ID
	}
	view, err := v.logView(newest, list.Neighbours, err)
	if view == nil {
		return err
	}
	return v.render(web.AuditPage(view, list.Entries))
}

func showLoggedCall(v *visit) error {
	id, err := strconv.ParseInt(v.param("id"), 10, 64)
	if err != nil || id < 1 {
		return model.Missing("call", v.param("id"))
	}
	detail, err := do(v, system.GetCall{ID: id})
	if err != nil {
		return err
	}
	return v.render(web.LoggedCallPage(detail))
}

func editCallRetention(v *visit) error {
	retention, err := do(v, system.GetCallRetention{})
	if err != nil {
		return err
	}
	f := web.FormOf(system.SetCallRetention{Retention: retention, Was: &retention})
	in := system.SetCallRetention{}
	if v.decode(f, &in) {
		// The operation would take a zero for a limit that was left out, so it is refused here.
		switch {
		case in.Days == 0:
			err = model.Invalid("days", "console.at_least_one", "should be at least 1")
		case in.MiB == 0:
			err = model.Invalid("mib", "console.at_least_one", "should be at least 1")
		default:
			_, err = do(v, in)
		}
		if v.accept(f, err) {
			return v.done("/calls", "logs.retention_saved")
		}
	}
	return v.render(web.CallRetentionPage(f))
}
