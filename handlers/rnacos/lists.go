package rnacos

import (
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

const (
	defaultPageSize = 20
	maxPageSize     = 1000
	maxPageMiB      = 32
)

type page[T any] struct {
	TotalCount int `json:"totalCount"`
	List       []T `json:"list"`
}

type listedServer struct {
	Name        string                `json:"name"`
	Description string                `json:"description"`
	Namespace   string                `json:"namespace"`
	UniqueKey   string                `json:"uniqueKey"`
	Tools       []registry.ListedTool `json:"tools"`
}

type listedToolSpec struct {
	Namespace string              `json:"namespace"`
	Group     string              `json:"group"`
	Tool      registry.ListedTool `json:"tool"`
}

// ListServers answers GET /rnacos/v1/mcp/server/list.
func (d *Door) ListServers(w http.ResponseWriter, r *http.Request) {
	serveList(d, w, r, func(q listQuery) (page[listedServer], error) {
		found, err := op.Do(r.Context(), d.Ops, q.caller, registry.ListServers{
			NameFilter: q.Get("nameFilter"), WithTools: true, Limit: q.Limit, Offset: q.Offset,
			MaxBytes: maxPageMiB << 20,
		})
		servers := page[listedServer]{TotalCount: found.Total}
		for _, s := range found.Servers {
			servers.List = append(servers.List, listedServer{s.Name, s.Description, s.Namespace, s.UniqueKey, s.Tools})
		}
		return servers, err
	})
}

// ListToolSpecs answers GET /rnacos/v1/mcp/toolspec/list.
func (d *Door) ListToolSpecs(w http.ResponseWriter, r *http.Request) {
	serveList(d, w, r, func(q listQuery) (page[listedToolSpec], error) {
		found, err := op.Do(r.Context(), d.Ops, q.caller, registry.ListToolSpecs{
			Group: q.Get("groupFilter"), NameFilter: q.Get("toolNameFilter"), Limit: q.Limit, Offset: q.Offset,
			MaxBytes: maxPageMiB << 20,
		})
		specs := page[listedToolSpec]{TotalCount: found.Total}
		for _, s := range found.ToolSpecs {
			tool := registry.ListedTool{Name: s.Name, Description: s.Description, InputSchema: s.InputSchema}
			specs.List = append(specs.List, listedToolSpec{s.Namespace, s.Group, tool})
		}
		return specs, err
	})
}

func serveList[T any](d *Door, w http.ResponseWriter, r *http.Request, list func(listQuery) (page[T], error)) {
	query, err := d.readListQuery(r)
	if err != nil {
		d.fail(w, err)
		return
	}
	data, err := list(query)
	if err != nil {
		d.fail(w, err)
		return
	}
	// Pages have numbers, so one that ended early would hide the rest of its entries.
	if len(data.List) < min(query.Limit, data.TotalCount-query.Offset) {
		d.fail(w, model.Invalid("pageSize", "rnacos.page_too_large",
			"makes a page of more than %d MiB; ask for %d or fewer", maxPageMiB, len(data.List)))
		return
	}
	writeJSON(w, http.StatusOK, envelope[page[T]]{Code: "SUCCESS", Data: data, Success: true})
}

// listQuery is what the two lists have in common.
type listQuery struct {
	url.Values
	model.Window
	caller *op.Caller
}

func (d *Door) readListQuery(r *http.Request) (q listQuery, err error) {
	readers, err := d.readers(r)
	if err != nil {
		return q, err
	}
	// URL.Query would drop a filter that it cannot read, and so list everything.
	q.Values, err = url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return q, model.NewError(model.InvalidInput, "query", model.PhraseOf(err))
	}
	q.caller = readers[0]
	if q.Has("namespaceId") {
		q.caller = readers.in(model.CanonicalNamespace(q.Get("namespaceId")))
		if q.caller == nil {
			return q, model.Errorf(model.PermissionDenied, "rnacos.other_namespace",
				"this key belongs to another namespace; leave namespaceId out to list its own")
		}
	}
	pageNo, err := q.number("pageNo", 1, math.MaxInt32/maxPageSize)
	if err != nil {
		return q, err
	}
	q.Limit, err = q.number("pageSize", defaultPageSize, maxPageSize)
	q.Offset = (pageNo - 1) * q.Limit
	return q, err
}

func (q listQuery) number(name string, usual, most int) (int, error) {
	if q.Get(name) == "" {
		return usual, nil
	}
	number, err := strconv.Atoi(q.Get(name))
	if err != nil || number < 1 || number > most {
		return 0, model.Invalid(name, "rnacos.number_range", "should be a whole number from 1 to %d", most)
	}
	return number, nil
}
