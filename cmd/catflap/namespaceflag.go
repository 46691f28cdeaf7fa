package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"
)

// leadingNamespaceFlag is --namespace before the command. Only the commands that have the flag take it.
func leadingNamespaceFlag() cli.Flag {
	return &cli.StringFlag{Name: "namespace", Usage: "work in namespace `NAME`, in the commands that can", Local: true}
}

// passNamespace hands a leading --namespace to the command.
func passNamespace(command *cli.Command) error {
	root := command.Root()
	if !root.IsSet("namespace") {
		return nil
	}
	lineage := command.Lineage()
	hasFlag := slices.ContainsFunc(lineage[:len(lineage)-1], func(c *cli.Command) bool {
		return slices.ContainsFunc(c.Flags, func(flag cli.Flag) bool { return flag.Names()[0] == "namespace" })
	})
	if !hasFlag {
		return fmt.Errorf("--namespace has no effect on %s", command.FullName())
	}
	leading, own := root.String("namespace"), command.String("namespace")
	sources := env("namespace")
	inherited, _ := sources.Lookup()
	if command.IsSet("namespace") && own != leading && own != inherited {
		return fmt.Errorf("--namespace is given twice, as %q and %q", leading, own)
	}
	return command.Set("namespace", leading)
}
