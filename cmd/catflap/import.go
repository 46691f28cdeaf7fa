package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/urfave/cli/v3"
	"golang.org/x/time/rate"

	"github.com/catflap/catflap/handlers/imports"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "import files, folders, zips and URLs, each recognised by its content", ArgsUsage: "PATH...",
		Description: `It is all or nothing, and importing twice makes no duplicates.

Examples:
  catflap import alice.png lorebook.json handbook/ --dry-run
  catflap import ~/nekobot --namespace bots
  catflap import https://shop.example.com/v3/api-docs --server shop --include tag:orders`,
		// A header or a password may hold a comma.
		DisableSliceFlagSeparator: true,
		Flags: append([]cli.Flag{
			namespaceFlag(),
			&cli.BoolFlag{Name: "dry-run", Usage: "report what would change, and change nothing", Sources: env("dry-run")},
			&cli.BoolFlag{Name: "force", Usage: "overwrite what was edited here since it was last imported", Sources: env("force")},
			&cli.BoolFlag{Name: "json", Usage: "print the report as JSON", Sources: env("json")},
			&cli.StringFlag{Name: "server", Usage: "the `SERVER` that gets the tools, for a file that names none", Sources: env("server")},
		}, openAPIFlags()...),
		Action: importFiles,
	}
}

func importFiles(ctx context.Context, command *cli.Command) error {
	if err := wantArgs(command, 1, math.MaxInt); err != nil {
		return err
	}
	openAPI, err := openAPIOptions(command)
	if err != nil {
		return err
	}
	var paths, urls []string
	for _, argument := range command.Args().Slice() {
		if isURL(argument) {
			urls = append(urls, argument)
		} else {
			paths = append(paths, argument)
		}
	}
	files, err := imports.OnDisk(paths...)
	if err != nil {
		return err
	}
	report, err := run(ctx, command, imports.Import{
		Sources: files, URLs: urls, DryRun: command.Bool("dry-run"), Progress: progressPrinter(),
		Options: imports.Options{
			Server: command.String("server"), OpenAPI: openAPI,
			Force: command.Bool("force"), NekoBotKey: os.Getenv("NBOT_SECURE_STORE_KEY"),
		},
	})
	if err != nil {
		return fmt.Errorf("nothing was imported: %s", printable(err.Error()))
	}
	if command.Bool("json") {
		encoded, err := json.Marshal(report)
		if err != nil {
			return err
		}
		return printJSON(encoded)
	}
	return printReport(report)
}

// progressPrinter prints a line each second, and so none for a quick import.
func progressPrinter() func(imports.Progress) {
	each := rate.Sometimes{Interval: time.Second}
	each.Do(func() {})
	return func(p imports.Progress) {
		each.Do(func() { fmt.Fprintf(os.Stderr, "%s %d of %d\n", p.Stage, p.Done, p.Total) })
	}
}

func printReport(report imports.Report) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, change := range report.Changes {
		line := change.Name
		if change.ID != "" {
			line += " [" + change.ID + "]"
		}
		if change.Reason != "" {
			line += ": " + change.Reason
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", change.Action, change.Kind, printable(line))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%d created, %d changed, %d unchanged, %d skipped.\n", report.Created, report.Changed, report.Unchanged, report.Skipped)
	if report.DryRun {
		fmt.Fprintln(os.Stderr, "This was a dry run: nothing was changed.")
	}
	return nil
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
