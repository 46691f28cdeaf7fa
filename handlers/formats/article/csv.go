package article

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// sampledRows is how many rows decide the separator and the header.
const sampledRows = 50

// separatorLine is Excel's way for a file to name its separator.
var separatorLine = regexp.MustCompile(`^(?i)"?sep=([,;|\t])"?\n`)

// CSV writes each row as a list item that names its columns, so that any passage makes sense without the header.
func CSV(file []byte) (model.Document, error) {
	if len(file) > MaxSize {
		return model.Document{}, errLong
	}
	if err := checkText(file); err != nil {
		return model.Document{}, err
	}
	text := lineEnds.Replace(string(file))
	separators := ",;\t|"
	named := separatorLine.FindStringSubmatch(text)
	if named != nil {
		separators = named[1]
		text = "\n" + text[len(named[0]):] // Errors keep their line numbers.
	}
	separator, width := layout(text, separators)
	rows := rowReader(text, separator)
	var markdown strings.Builder
	var header []string
	hasRows := false
	for markdown.Len() <= MaxSize {
		start := rows.InputOffset()
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return model.Document{}, err
		}
		if swallowsRows(row, text[start:rows.InputOffset()], separator) {
			line, _ := rows.FieldPos(0)
			return model.Document{}, model.Problemf("article.open_quote", "line %d: a quotation mark is never closed", line)
		}
		for i := range row {
			row[i] = oneLine(row[i])
		}
		cells := filled(row)
		switch {
		case len(cells) == 0:
		case header != nil && (hasRows || !isSubheader(header, row)):
			hasRows = true
			markdown.WriteString("- " + literal(labelled(header, row)) + "\n")
		default:
			markdown.WriteString(literal(strings.Join(cells, "; ")) + "\n\n")
			if isHeader(cells, width) {
				header = row
			}
		}
	}
	return converted("", markdown.String())
}

func rowReader(text string, separator rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma = separator
	rows.FieldsPerRecord = -1
	rows.LazyQuotes = true // As in 12" pipe.
	rows.TrimLeadingSpace = separator != '\t'
	return rows
}

// swallowsRows recognises a cell that runs on through the rows below, because its quotation mark is not closed.
func swallowsRows(row []string, written string, separator rune) bool {
	holdsRows := slices.ContainsFunc(row, func(cell string) bool {
		_, below, _ := strings.Cut(cell, "\n")
		return strings.ContainsRune(below, separator)
	})
	if !holdsRows {
		return false
	}
	strict := rowReader(written, separator)
	strict.LazyQuotes = false
	_, err := strict.Read()
	if errors.Is(err, csv.ErrBareQuote) { // The reader stops there, but an open cell also takes the last line end.
		return strings.HasSuffix(row[len(row)-1], "\n")
	}
	return err != nil
}

// layout finds the separator that gives the most rows one width, and the most cells that those rows fill.
func layout(text, separators string) (separator rune, width int) {
	separator = rune(separators[0])
	width = 1
	best := 0
	for _, candidate := range separators {
		rows := rowReader(text, candidate)
		rowsOf := map[int]int{}
		fullest := map[int]int{}
		for range sampledRows {
			row, err := rows.Read()
			if err != nil {
				break
			}
			n := len(row)
			rowsOf[n]++
			fullest[n] = max(fullest[n], len(filled(row)))
			if n > 1 && (rowsOf[n] > best || rowsOf[n] == best && fullest[n] > width) {
				best = rowsOf[n]
				separator = candidate
				width = fullest[n]
			}
		}
	}
	return separator, width
}

// isHeader tells the header from a title or a note above it, which fills few cells.
func isHeader(cells []string, width int) bool { return 2*len(cells) > width }

// isSubheader recognises the row of names below a header of merged cells, which are saved with gaps between them.
func isSubheader(header, row []string) bool {
	hasGap := len(header) > 2 && slices.Contains(header[1:len(header)-1], "") && header[len(header)-1] != ""
	return hasGap && len(filled(row)) == len(header) && !strings.ContainsAny(strings.Join(row, ""), "0123456789")
}

func filled(row []string) []string {
	return slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return strings.TrimSpace(cell) == "" })
}

func labelled(header, row []string) string {
	var cells []string
	for i, cell := range row {
		if cell == "" {
			continue
		}
		if i < len(header) && header[i] != "" {
			cell = header[i] + ": " + cell
		}
		cells = append(cells, cell)
	}
	return strings.Join(cells, "; ")
}
