package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func noteDryRun(command *cli.Command) {
	if command.Bool("dry-run") {
		note("This was a dry run: nothing was changed.")
	}
}

// newTable aligns tab-separated columns on stdout, once it is flushed.
func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }

func printChanges(changes []apply.Change) error {
	table := newTable()
	for _, change := range changes {
		if change.Reason != "" {
			change.Name += ": " + change.Reason
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", change.Action, change.Kind, printable(change.Name))
	}
	return table.Flush()
}

func printJSON(value jsontext.Value) error {
	if err := value.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := fmt.Printf("%s\n", value)
	return err
}

// printable keeps a name from a stranger's file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func orNever(t model.Time) string {
	if t == 0 {
		return "never"
	}
	return t.Std().Format(time.RFC3339)
}
