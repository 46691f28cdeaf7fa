package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/web"
)

const (
	pageSize = 25
	// maxFilterText is what the operations take as a part of a name.
	maxFilterText = 200
)

// window is the page of a list that the URL asks for.
func (v *visit) window() model.Window {
	number, _ := strconv.ParseInt(
		v.query("page"),
		10,
		24,
	) // Nonsense is the first page, and too much the last possible.
	return model.Window{Limit: pageSize, Offset: (max(int(number), 1) - 1) * pageSize}
}

// paging is what web.Pager needs, for a list fetched with window.
func (v *visit) paging(total int) web.Paging { return web.Paging{Window: v.window(), Total: total} }

// pageOf pages a list that its operation returns whole.
func pageOf[T any](v *visit, all []T) ([]T, web.Paging) {
	paging := v.paging(len(all))
	return all[min(paging.Offset, len(all)):min(paging.Offset+paging.Limit, len(all))], paging
}

// searchText is what the search box holds.
func (v *visit) searchText() string {
	return model.Head(strings.TrimSpace(v.query("q")), maxFilterText)
}

// searched keeps the items whose text holds what the search box does, whatever its case.
func searched[T any](v *visit, all []T, text func(T) string) []T {
	wanted := strings.ToLower(v.searchText())
	if wanted == "" {
		return all
	}
	return slices.DeleteFunc(
		slices.Clone(all),
		func(item T) bool { return !strings.Contains(strings.ToLower(text(item)), wanted) },
	)
}
