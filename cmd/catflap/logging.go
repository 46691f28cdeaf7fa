package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers/tracing"
)

// jsonLog is set by --log-format json, and then takes notes too, so that every line of stderr is JSON.
var jsonLog *slog.Logger

func logFormatFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "log-format", Usage: "write the log as `FORMAT`: text or json", Value: "text", Sources: env("log-format"),
		Action: func(_ context.Context, _ *cli.Command, format string) error {
			if format == "json" {
				jsonLog = slog.New(tracing.Logs{Handler: slog.NewJSONHandler(os.Stderr, nil)})
			} else if format != "text" {
				return errors.New("--log-format should be text or json")
			}
			return nil
		},
	}
}

func newLog() *slog.Logger {
	if jsonLog != nil {
		return jsonLog
	}
	return slog.New(tracing.Logs{Handler: slog.NewTextHandler(os.Stderr, nil)})
}

// note tells the user something that is no part of the result.
func note(format string, args ...any) {
	if jsonLog != nil {
		jsonLog.Info(fmt.Sprintf(format, args...))
		return
	}
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
