package console

import (
	"bufio"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/spreadsheet"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

// exportBatch is all that an export holds in memory, and reads in one transaction.
const exportBatch = 1000

// logExport writes out every row of a log that matches, newest first.
type logExport[T any] struct {
	name    string
	columns []string
	cells   func(*T) []string
	fetch   func(model.Cursor) ([]T, model.Neighbours, error)
}

func exportCalls(v *visit) error {
	var in system.ListCalls
	if err := v.readLogFilter(&in, &in.Period); err != nil {
		return err
	}
	return logExport[model.Call]{
		name: "calls",
		columns: []string{
			"id", "at", "micros", "namespace", "server", "tool", "actor", "door", "outcome", "message", "userId",
		},
		cells: func(c *model.Call) []string {
			return withTextCells([]string{strconv.FormatInt(c.ID, 10), c.At.String(), strconv.FormatInt(c.Micros, 10)},
				web.NamespaceName(c.Namespace), c.Server, c.Tool, c.Actor, string(c.Door), string(c.Outcome), c.Message,
				c.UserID)
		},
		fetch: func(cursor model.Cursor) ([]model.Call, model.Neighbours, error) {
			list, err := do(v, system.ListCalls{CallFilter: in.CallFilter, Cursor: cursor})
			return list.Calls, list.Neighbours, err
		},
	}.send(v)
}

func exportAudit(v *visit) error {
	var in system.ListAudit
	if err := v.readLogFilter(&in, &in.Period); err != nil {
		return err
	}
	return logExport[model.AuditEntry]{
		name: "audit",
		columns: []string{
			"id", "at", "namespace", "server", "actor", "door", "operation", "subject", "fields", "userId",
			"changedServer", "kind", "name", "action", "changes",
		},
		cells: func(e *model.AuditEntry) []string {
			return withTextCells([]string{strconv.FormatInt(e.ID, 10), e.At.String()},
				web.NamespaceName(e.Namespace), e.Server, e.Actor, string(e.Door), e.Operation, e.Subject, e.Fields,
				e.UserID, e.ChangedServer, string(e.Kind), e.Name, string(e.Action), changesText(e.Changes))
		},
		fetch: func(cursor model.Cursor) ([]model.AuditEntry, model.Neighbours, error) {
			list, err := do(v, system.ListAudit{AuditFilter: in.AuditFilter, Cursor: cursor})
			return list.Entries, list.Neighbours, err
		},
	}.send(v)
}

func changesText(changes []model.FieldChange) string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = change.String()
	}
	return strings.Join(lines, "\n")
}

func withTextCells(cells []string, texts ...string) []string {
	for _, text := range texts {
		cells = append(cells, spreadsheet.Text(text))
	}
	return cells
}

func (e logExport[T]) send(v *visit) error {
	format := v.query("format")
	write := e.writeCSV
	contentType := "text/csv; charset=utf-8"
	if format == "jsonl" {
		write = e.writeJSONL
		contentType = "application/jsonl; charset=utf-8"
	} else if format != "csv" {
		return model.Invalid("format", "console.export_format", "should be csv or jsonl")
	}
	// The first batch comes before the headers, so that a refused filter still gets its page.
	rows, around, err := e.fetch(model.Cursor{Limit: exportBatch})
	if err != nil {
		return err
	}
	file := v.attachment("catflap-"+e.name+model.Now().Std().Format("-20060102-150405.")+format, contentType)
	if v.r.Method == http.MethodHead {
		return nil
	}
	out := bufio.NewWriterSize(file, 64<<10)
	// A failed write is kept by out, and reported by its Flush.
	write(out, func(yield func(*T) bool) {
		for err == nil {
			for i := range rows {
				if !yield(&rows[i]) {
					return
				}
			}
			if around.Older == 0 {
				return
			}
			rows, around, err = e.fetch(model.Cursor{Before: around.Older, Limit: exportBatch})
		}
	})
	if err != nil || out.Flush() != nil {
		// A broken connection is how a browser learns that the file is not whole. The guard has logged the cause.
		panic(http.ErrAbortHandler)
	}
	return nil
}

func (e logExport[T]) writeCSV(out io.Writer, rows func(func(*T) bool)) {
	sheet, err := spreadsheet.NewWriter(out)
	if err == nil && sheet.Write(e.columns) == nil {
		rows(func(row *T) bool { return sheet.Write(e.cells(row)) == nil })
	}
	sheet.Flush()
}

func (e logExport[T]) writeJSONL(out io.Writer, rows func(func(*T) bool)) {
	lines := jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true))
	rows(func(row *T) bool { return json.MarshalEncode(lines, row) == nil })
}
