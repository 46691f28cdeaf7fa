package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/op"
)

func exportCardCommand() *cli.Command {
	return &cli.Command{
		Name: "card", Usage: "print a character as a card, with its world book inside", ArgsUsage: "CHARACTER_ID",
		Description: "Examples:\n  catflap export card alice > alice.json\n  catflap export card alice --png > alice.png",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "png", Usage: "put the card inside its avatar", Sources: env("png")}},
		Action: func(ctx context.Context, command *cli.Command) error {
			input := imports.ExportCharacter{CharacterID: command.Args().First()}
			if command.Bool("png") {
				if input.Format = "png"; term.IsTerminal(int(os.Stdout.Fd())) {
					return errors.New("a PNG cannot be shown here; add > card.png to save it")
				}
			}
			return printExported(ctx, command, input)
		},
	}
}

func exportLorebookCommand() *cli.Command {
	return &cli.Command{
		Name: "lorebook", Usage: "print a world book as a SillyTavern lorebook", ArgsUsage: "BOOK_ID",
		Description: "Example:\n  catflap export lorebook harbour > harbour.json",
		Action: func(ctx context.Context, command *cli.Command) error {
			return printExported(ctx, command, imports.ExportWorldBook{BookID: command.Args().First()})
		},
	}
}

func printExported(ctx context.Context, command *cli.Command, input op.Input[*imports.Service, imports.Exported]) error {
	if err := wantArgs(command, 1, 1); err != nil {
		return err
	}
	exported, err := run(ctx, command, input)
	if err != nil {
		return err
	}
	if len(exported.OtherBooks) > 0 {
		fmt.Fprintln(os.Stderr, "A card holds one book. Use catflap export lorebook for the others:", strings.Join(exported.OtherBooks, ", "))
	}
	content, _ := exported.Content()
	_, err = os.Stdout.Write(content)
	return err
}
