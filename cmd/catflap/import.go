package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v3"
	"golang.org/x/time/rate"

	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "import files, folders, zips and URLs, each recognised by its content", ArgsUsage: "PATH...",
		Description: `It is all or nothing, and importing twice makes no duplicates.

Examples:
  catflap import alice.png lorebook.json handbook/ --dry-run
  catflap import --sync handbook/
  catflap import ~/nekobot --namespace bots
  catflap import https://shop.example.com/v3/api-docs --server shop --include tag:orders`,
		// A header or a password may hold a comma.
		DisableSliceFlagSeparator: true,
		Flags: append([]cli.Flag{
			namespaceFlag(),
			dryRunFlag(),
			verboseFlag(),
			&cli.BoolFlag{Name: "force", Usage: "overwrite what was edited here since it was last imported", Sources: env("force")},
			&cli.StringFlag{Name: "existing", Usage: "`replace` a namesake that differs, or add beside it", Sources: env("existing")},
			&cli.BoolFlag{Name: "skip-unreadable", Usage: "import the other files when one cannot be read", Sources: env("skip-unreadable")},
			&cli.BoolFlag{Name: "sync", Usage: "also remove the documents whose files are gone from these folders", Sources: env("sync")},
			&cli.BoolFlag{Name: "json", Usage: "print the report as JSON", Sources: env("json")},
			&cli.StringFlag{Name: "server", Usage: "the `SERVER` that gets the tools, for a file that names none", Sources: env("server")},
		}, openAPIFlags()...),
		Action: withArgs(1, math.MaxInt, importFiles),
	}
}

func importFiles(ctx context.Context, command *cli.Command) error {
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
	var synced []imports.Folder
	if command.Bool("sync") {
		if synced, err = imports.Folders(command.Args().Slice()...); err != nil {
			return err
		}
	}
	report, err := run(ctx, command, imports.Import{
		Sources: files, URLs: urls, Sync: synced, DryRun: command.Bool("dry-run"), Progress: progressPrinter(),
		Options: imports.Options{
			Server: command.String("server"), OpenAPI: openAPI,
			Existing: imports.Existing(command.String("existing")), SkipUnreadable: command.Bool("skip-unreadable"),
			Force: command.Bool("force"), NekoBotKey: os.Getenv("NBOT_SECURE_STORE_KEY"),
		},
	})
	if err != nil {
		return fmt.Errorf("nothing was imported: %s", printable(err.Error()))
	}
	if command.Bool("json") {
		// A report may have a line for each of very many records, so it is not encoded whole.
		if err := json.MarshalWrite(os.Stdout, report, jsontext.WithIndent("  ")); err != nil {
			return err
		}
		_, err = fmt.Println()
		return err
	}
	defer noteDryRun(command)
	return printReport(report, command.Bool("verbose"))
}

// progressPrinter prints a line each second, and so none for a quick import.
func progressPrinter() func(imports.Progress) {
	each := rate.Sometimes{Interval: time.Second}
	each.Do(func() {})
	return func(p imports.Progress) {
		each.Do(func() { note("%s %d of %d", p.Stage, p.Done, p.Total) })
	}
}

func printReport(report imports.Report, verbose bool) error {
	if !verbose {
		report.Changes = slices.DeleteFunc(report.Changes, func(c imports.Change) bool {
			return c.Action == imports.Unchanged && c.Reason == "" || c.Reason == openapi.NotChosen
		})
	}
	// A table is held in memory until its columns can be aligned.
	for page := range slices.Chunk(report.Changes, 1000) {
		changes := make([]apply.Change, len(page))
		for i, change := range page {
			if change.ID != "" {
				change.Name += " [" + change.ID + "]"
			}
			changes[i] = apply.Change{Action: change.Action, Kind: change.Kind, Name: change.Name, Reason: change.Reason}
		}
		if err := printChanges(changes); err != nil {
			return err
		}
	}
	printDifferences(report.Differences)
	removed := ""
	if report.Removed > 0 {
		removed = fmt.Sprintf(", %d removed", report.Removed)
	}
	note("%d created, %d changed, %d unchanged, %d skipped%s.",
		report.Created, report.Changed, report.Unchanged, report.Skipped, removed)
	return nil
}

func isURL(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}
