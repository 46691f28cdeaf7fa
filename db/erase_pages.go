package db

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
)

// When SQLite moves rows between pages, it leaves copies in the unused middle of a page, where a later
// secure_delete does not look. VACUUM would remove them, but holds up every write for the whole file. So
// the gaps are zeroed a few pages at a time. The layout is from https://sqlite.org/fileformat.html.
const (
	indexInteriorPage = 2
	tableInteriorPage = 5
	indexLeafPage     = 10
	tableLeafPage     = 13

	leafHeaderSize     = 8
	interiorHeaderSize = 12

	// Overflow and free-list pages start with a page number. Below this, its first byte is no page type.
	maxTypedPages = indexInteriorPage << 24
	// lockByteOffset is in a page that is never used.
	lockByteOffset = 1 << 30
)

// fileLayout is what tells a file's b-tree pages from its others.
type fileLayout struct {
	pages, pageSize int
	autoVacuum      int
}

// isPointerMap reports whether a page is one of auto-vacuum's, which can start like a b-tree page.
func (f fileLayout) isPointerMap(page int) bool {
	if f.autoVacuum == 0 {
		return false
	}
	span := f.pageSize/5 + 1
	mapPage := (page-2)/span*span + 2
	if mapPage == lockByteOffset/f.pageSize+1 {
		mapPage++
	}
	return page == mapPage
}

// gapOf is the part of a b-tree page between its cell pointers and its cells. Other pages have none.
func gapOf(page []byte) []byte {
	var header int
	switch page[0] {
	case indexLeafPage, tableLeafPage:
		header = leafHeaderSize
	case indexInteriorPage, tableInteriorPage:
		header = interiorHeaderSize
	default:
		return nil
	}
	start := header + 2*int(binary.BigEndian.Uint16(page[3:]))
	end := int(binary.BigEndian.Uint16(page[5:]))
	if start > end || end > len(page) {
		return nil
	}
	return page[start:end]
}

// pageGaps zeroes the unused part of every page but the first, which holds only the schema.
func (e eraser) pageGaps(ctx context.Context) error {
	for first := 2; ; first += erasePages {
		var dirty []filePage
		var more bool
		err := e.read(ctx, func(tx *Tx) (err error) {
			dirty, more, err = tx.zeroedPages(first)
			return err
		})
		if err == nil && len(dirty) > 0 {
			err = e.write(ctx, func(tx *Tx) (err error) {
				dirty, more, err = tx.zeroedPages(first) // They may have changed since the read.
				for i := 0; i < len(dirty) && err == nil; i++ {
					err = tx.exec(`UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?`, dirty[i].data, dirty[i].number)
				}
				return err
			})
		}
		if err != nil || !more {
			return err
		}
	}
}

type filePage struct {
	number int
	data   []byte
}

// zeroedPages returns those of a step's pages that had something in their gap, without it.
func (tx *Tx) zeroedPages(first int) (zeroed []filePage, more bool, err error) {
	file, err := one(tx, func(f *fileLayout) []any { return []any{&f.pages, &f.pageSize, &f.autoVacuum} },
		`SELECT page_count, page_size, auto_vacuum FROM pragma_page_count, pragma_page_size, pragma_auto_vacuum`)
	if err != nil {
		return nil, false, err
	}
	if file.pages >= maxTypedPages {
		// Never shown in the console: it goes to the log.
		return nil, false, errors.New("the file has too many pages to erase their unused parts; run VACUUM on it")
	}
	last := min(first+erasePages-1, file.pages)
	for number := first; number <= last && err == nil; number++ {
		if file.isPointerMap(number) {
			continue
		}
		var data sql.RawBytes
		err = tx.each([]any{&data}, func() error {
			gap := gapOf(data)
			if bytes.Count(gap, []byte{0}) < len(gap) {
				page := bytes.Clone(data)
				clear(gapOf(page))
				zeroed = append(zeroed, filePage{number, page})
			}
			return nil
		}, `SELECT data FROM sqlite_dbpage WHERE pgno = ?`, number)
	}
	return zeroed, last < file.pages, err
}
