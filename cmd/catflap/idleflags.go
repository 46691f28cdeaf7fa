package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"
)

var (
	// callFlags are common flags that matter only where tools are called.
	callFlags = []string{"http-timeout", "max-commands"}
	// callingNothing are the commands that only work on the data.
	callingNothing = []string{"key", "user", "backup", "restore", "secret-key", "validate", "schema"}
)

// refuseIdleFlags refuses a common flag that would do nothing. A variable is let be: it is set for every command.
func refuseIdleFlags(command *cli.Command) error {
	isIdle := slices.ContainsFunc(command.Lineage(), func(c *cli.Command) bool {
		return slices.Contains(callingNothing, c.Name)
	})
	for _, flag := range command.Root().Flags {
		number, ok := flag.(*cli.Int32Flag)
		if !isIdle || !ok || !slices.Contains(callFlags, number.Name) || !number.IsSet() {
			continue
		}
		if _, inherited := number.Sources.Lookup(); !inherited {
			return fmt.Errorf("--%s has no effect on %s; give it to catflap serve", number.Name, command.FullName())
		}
	}
	return nil
}
