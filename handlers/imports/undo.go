package imports

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// undoneMessages is how many of a chat's messages are deleted between two looks at the clock.
const undoneMessages = 100

// Watch takes back interrupted imports, at once and then each second until stop is called.
func (s *Service) Watch(ctx context.Context, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	failing := false
	look := func() {
		err := s.UndoInterrupted(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			log.Error("an interrupted import could not be taken back yet", "error", err)
		}
		failing = err != nil
	}
	look()
	var watching sync.WaitGroup
	watching.Go(func() {
		for ticks := time.Tick(time.Second); ctx.Err() == nil; {
			select {
			case <-ticks:
				look()
			case <-ctx.Done():
			}
		}
	})
	return func() {
		cancel()
		watching.Wait()
	}
}

// UndoInterrupted takes back every large import whose process has gone.
func (s *Service) UndoInterrupted(ctx context.Context) error {
	unfinished, err := db.Get(ctx, s.Store, (*db.Tx).Imports)
	if err != nil {
		return err
	}
	for _, journal := range unfinished {
		unlock, err := s.Store.LockImport(journal)
		if unlock != nil {
			err = s.undo(ctx, journal)
			unlock()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// undo takes back what an import wrote, newest first. It too works in slices, and can be interrupted.
func (s *Service) undo(ctx context.Context, journal db.Import) error {
	for done := false; !done; {
		err := s.Store.Write(ctx, func(tx *db.Tx) error {
			if err := tx.AbandonImport(journal); err != nil {
				return err
			}
			slice, err := tx.LastImportSlice(journal)
			if err != nil {
				return err
			}
			done = len(slice.Records) == 0
			if done {
				return tx.EndImport(journal)
			}
			for ends := time.Now().Add(sliceTime); len(slice.Records) > 0 && time.Now().Before(ends); {
				last := len(slice.Records) - 1
				gone, err := undoRecord(tx.As(journal.UserID), journal.Namespace, slice.Records[last])
				if err != nil {
					return err
				}
				if gone {
					slice.Records = slice.Records[:last]
				}
			}
			return tx.SaveImportSlice(journal, slice)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// undoRecord reports false when it has deleted only a part of the record.
func undoRecord(tx *db.Tx, namespace string, record db.ImportedRecord) (gone bool, err error) {
	gone = true
	switch record.Kind {
	case "character":
		err = ifUnedited(namespace, record.ID, tx.Character, tx.DeleteCharacter)
	case "world book":
		err = ifUnedited(namespace, record.ID, tx.WorldBook, tx.DeleteWorldBook)
	case "memory":
		err = ifUnedited(namespace, record.ID, tx.Memory, revert(record.Before, tx.SaveMemory, tx.DeleteMemory))
	case "document":
		err = ifUnedited(namespace, record.ID, tx.Document, revert(record.Before, tx.SaveDocument, tx.DeleteDocument))
	case "model":
		err = ifUnedited(namespace, record.ID, tx.AIModel, tx.DeleteAIModel)
	case "chat":
		err = ifUnedited(namespace, record.ID, tx.Session, func(chat *model.Session) error {
			gone = chat.MessageCount <= undoneMessages
			if gone {
				return tx.DeleteSession(chat)
			}
			messages, err := tx.Messages(chat, model.MessageFilter{Window: model.Window{Limit: undoneMessages}})
			for i := 0; i < len(messages) && err == nil; i++ {
				err = tx.DeleteMessage(chat, &messages[i])
			}
			return err
		})
	default:
		// Never shown: it goes only to the log.
		err = fmt.Errorf("an import's journal names the unknown kind %q", record.Kind)
	}
	return gone, err
}

// ifUnedited leaves a record that somebody has made their own since the import wrote it.
func ifUnedited[T any, P interface {
	*T
	Base() *model.Record
}](namespace, id string, get func(namespace, id string) (T, error), undo func(P) error) error {
	stored, err := get(namespace, id)
	if model.CodeOf(err) == model.NotFound {
		return nil
	}
	record := P(&stored).Base()
	if err != nil || stampOf(record).Revision != record.Revision {
		return err
	}
	return undo(&stored)
}

// revert puts back the record that an import replaced, or removes one that replaced none.
func revert[T any, P interface {
	*T
	Base() *model.Record
}](before []byte, save, remove func(P) error) func(P) error {
	if len(before) == 0 {
		return remove
	}
	return func(current P) error {
		old := P(new(T))
		if err := gob.NewDecoder(bytes.NewReader(before)).Decode(old); err != nil {
			return err
		}
		// Saving raises the revision, which the next import must not take for an edit.
		record := old.Base()
		last := stampOf(record)
		if last.Revision == record.Revision {
			last.Revision = current.Base().Revision + 1
		}
		extra := loose.Parse(record.Extra)
		extra.Set(stampName, last)
		record.Extra = extra.JSON()
		return save(old)
	}
}
