package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// interruptible lets the first Ctrl+C end a wait for input. The read is left behind, for the process is ending.
func interruptible(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, errors.New("interrupted")
	}
}

// withoutBOM drops the byte order mark that Windows tools write, and reads their UTF-16.
func withoutBOM(file *os.File) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// inputName is what messages call a path.
func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// readText reads a file, or standard input for "-".
func readText(ctx context.Context, path string, limit int) ([]byte, error) {
	source := os.Stdin
	if path != "-" {
		var err error
		source, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer source.Close()
	}
	text, err := interruptible(ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(withoutBOM(source), int64(limit)+1))
	})
	if len(text) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", inputName(path), limit>>20)
	}
	return text, err
}

func isInteractive() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// readPassword asks on a terminal, without echo, and otherwise takes the first line of standard input.
func readPassword(ctx context.Context, prompt string) (string, error) {
	read := func() ([]byte, error) {
		lines := bufio.NewScanner(withoutBOM(os.Stdin))
		lines.Scan()
		return lines.Bytes(), lines.Err()
	}
	stdin := int(os.Stdin.Fd())
	echoing, err := term.GetState(stdin)
	if err == nil {
		fmt.Fprint(os.Stderr, prompt)
		defer fmt.Fprintln(os.Stderr)
		defer func() { _ = term.Restore(stdin, echoing) }() // An interrupted read does not.
		read = func() ([]byte, error) { return term.ReadPassword(stdin) }
	}
	password, err := interruptible(ctx, read)
	return string(password), err
}

func readNewPassword(ctx context.Context) (string, error) {
	password, err := readPassword(ctx, "New password: ")
	if err != nil || !isInteractive() {
		return password, err
	}
	repeated, err := readPassword(ctx, "Repeat it: ")
	if err == nil && repeated != password {
		err = errors.New("the two passwords differ; nothing was changed")
	}
	return password, err
}
