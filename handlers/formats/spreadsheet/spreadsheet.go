// Package spreadsheet writes CSV that a spreadsheet program opens as it was meant.
package spreadsheet

import (
	"encoding/csv"
	"io"
	"regexp"
)

// NewWriter starts a file with the byte order mark, without which Excel reads UTF-8 as the local code page.
func NewWriter(w io.Writer) (*csv.Writer, error) {
	_, err := io.WriteString(w, "\uFEFF")
	rows := csv.NewWriter(w)
	rows.UseCRLF = true
	return rows, err
}

var (
	// Where the list separator is a semicolon or a tab, a cell also starts after one, or after a line end.
	formula = regexp.MustCompile(`(^|[;\t\r\n])([\p{Z}\p{C}"]*[-+=@－＋＝＠])`)
	// An id such as 007, 1e5 or 3-4 would become a number or a date.
	numeric = regexp.MustCompile(`^\s*[.\d][-+.,:/%eE\d\s]*$`)
)

// Text marks with an apostrophe the text that would otherwise be computed or converted.
func Text(text string) string {
	if numeric.MatchString(text) {
		return "'" + text
	}
	return formula.ReplaceAllString(text, "$1'$2")
}
