package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/op"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "print the registry as a file for apply, with secrets masked; or a card or lorebook",
		Description: "Example:\n  catflap export > catflap.yaml",
		Flags: []cli.Flag{
			namespaceFlag(),
			urlFlag(),
			&cli.BoolFlag{Name: "expand", Usage: "write out the tools of openapi entries", Sources: env("expand"), Local: true},
		},
		Commands: []*cli.Command{exportCardCommand(), exportLorebookCommand()},
		Action:   withArgs(0, 0, exportRegistry),
	}
}

func exportRegistry(ctx context.Context, command *cli.Command) error {
	from, err := targetOf(command)
	if err != nil {
		return err
	}
	exported, err := from.export(ctx)
	if err != nil {
		return err
	}
	if command.Bool("expand") {
		exported.Documents = nil
	}
	config, err := foldedConfig(exported)
	if err != nil {
		return err
	}
	return yamljson.Write(os.Stdout, config)
}

func exportCardCommand() *cli.Command {
	return &cli.Command{
		Name: "card", Usage: "print a character as a card, with its world book inside", ArgsUsage: "CHARACTER_ID",
		Description: "catflap call web_list_characters shows the ids.\n\nExamples:\n  catflap export card alice > alice.json\n  catflap export card alice --png > alice.png",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "png", Usage: "put the card inside its avatar", Sources: env("png")}},
		Action: withArgs(1, 1, func(ctx context.Context, command *cli.Command) error {
			input := imports.ExportCharacter{CharacterID: command.Args().First()}
			if command.Bool("png") {
				input.Format = "png"
				if term.IsTerminal(int(os.Stdout.Fd())) {
					return errors.New("a PNG cannot be shown here; add > card.png to save it")
				}
			}
			return printExported(ctx, command, input)
		}),
	}
}

func exportLorebookCommand() *cli.Command {
	return &cli.Command{
		Name: "lorebook", Usage: "print a world book as a SillyTavern lorebook", ArgsUsage: "BOOK_ID",
		Description: "catflap call web_list_world_books shows the ids.\n\nExample:\n  catflap export lorebook harbour > harbour.json",
		Action: withArgs(1, 1, func(ctx context.Context, command *cli.Command) error {
			return printExported(ctx, command, imports.ExportWorldBook{BookID: command.Args().First()})
		}),
	}
}

func printExported(ctx context.Context, command *cli.Command, input op.Input[*imports.Service, imports.Exported]) error {
	if command.IsSet("url") {
		return errors.New("--url exports only the registry; cards and lorebooks need the data folder")
	}
	exported, err := run(ctx, command, input)
	if err != nil {
		return err
	}
	if len(exported.OtherBooks) > 0 {
		note("Other programs read one book of a card. For them, export these as lorebooks: %s", strings.Join(exported.OtherBooks, ", "))
	}
	content, _ := exported.Content()
	_, err = os.Stdout.Write(content)
	return err
}
