package db

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// writeDurably replaces a file so that a crash leaves either the old content or all of the new.
func writeDurably(path string, content io.Reader) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return renameDurably(file.Name(), path)
}

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	syncFolder(filepath.Dir(to))
	return nil
}

// syncFolder makes a folder's entries durable where the system can: Windows cannot.
func syncFolder(dir string) {
	folder, err := os.Open(dir)
	if err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func copyDurably(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeDurably(to, source)
}
