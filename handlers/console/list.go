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

// place is the page that the URL asks for, and how many of its rows to skip: "2.7" is the rest of
// page 2, which long records ended after seven.
func (v *visit) place() (number, skip int) {
	whole, part, _ := strings.Cut(v.query("page"), ".")
	// Nonsense is the first page, and too much the last possible.
	page, _ := strconv.ParseInt(whole, 10, 24)
	rows, _ := strconv.ParseUint(part, 10, 8)
	return max(int(page), 1), int(rows)
}

// window is the part of a list that the URL asks for.
func (v *visit) window() model.Window {
	paging := v.paging(0)
	return model.Window{Limit: pageSize - paging.Skipped, Offset: paging.Offset + paging.Skipped}
}

// paging is what web.Pager needs, for a list fetched with window.
func (v *visit) paging(total int) web.Paging {
	number, skip := v.place()
	return web.Paging{
		Window: model.Window{Limit: pageSize, Offset: (number - 1) * pageSize},
		Total:  total, Skipped: min(skip, pageSize-1),
	}
}

// pagingUpTo is paging for a list whose page may have ended early.
func (v *visit) pagingUpTo(nextOffset, total int) web.Paging {
	paging := v.paging(total)
	if nextOffset > 0 && nextOffset < paging.Offset+pageSize {
		paging.EndedAt = nextOffset - paging.Offset
	}
	return paging
}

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
