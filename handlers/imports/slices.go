package imports

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// A large import would keep every other write waiting, so it is stored in slices of time, each a transaction. A
// slice creates records, or replaces memories and documents, and lists them in a journal from which undo.go can take
// them back. Any other change waits for the last transaction, which also drops the journal.
const (
	// largeImport is the size of the files from which an import is sliced.
	largeImport = 256 << 10
	sliceTime   = 50 * time.Millisecond
)

// slicer is the state of a sliced import.
type slicer struct {
	journal db.Import
	slice   db.ImportSlice
	ends    time.Time
	// yield ends the transaction, and returns in the next.
	yield func(struct{}) bool
	// last is the work of the last transaction.
	last []step
}

type commitFunc = func(context.Context, func(*db.Tx) (subject string, err error)) error

func (j *Job) size() (size int64) {
	for _, file := range j.files {
		size += file.Size
	}
	return size
}

func (j *Job) isLarge() bool {
	return j.size() >= largeImport && slices.ContainsFunc(j.steps, func(s step) bool { return s.agentData })
}

// store writes all that was read, or none of it.
func (j *Job) store(ctx context.Context, r *op.Request) error {
	w := &Writer{
		Job: j, cancelled: ctx.Err,
		placed: map[string]bool{}, characters: map[string]string{}, previewed: map[string]*model.Record{},
		choices: map[string]Existing{}, named: map[string]map[string][]string{},
	}
	for _, choice := range j.Options.Choices {
		w.choices[choice.File] = choice.Existing
	}
	commit := r.Write
	if j.DryRun {
		commit = r.Rehearse
	}
	if !j.isLarge() {
		return commit(ctx, func(tx *db.Tx) (string, error) { return w.finish(tx, j.steps) })
	}
	journal := db.Import{Namespace: w.Namespace(), ID: model.NewID(), UserID: r.Owner()}
	w.slicer = &slicer{journal: journal}
	if j.DryRun {
		w.savesNothing = true
		return w.storeInSlices(ctx, commit)
	}
	unlock, err := j.Store.LockImport(journal)
	if err != nil {
		return err
	}
	defer unlock()
	if err := j.begin(ctx, journal); err != nil {
		return err
	}
	err = w.storeInSlices(ctx, commit)
	if err != nil {
		// If this fails too, the journal stays, and UndoInterrupted tries again.
		_ = j.undo(context.WithoutCancel(ctx), journal)
	}
	return err
}

// begin waits for the namespace's other large import, whose records may yet be taken back.
func (s *Service) begin(ctx context.Context, journal db.Import) error {
	for {
		begun := false
		err := s.Store.Write(ctx, func(tx *db.Tx) (err error) {
			begun, err = tx.BeginImport(journal)
			return err
		})
		if err != nil || begun {
			return err
		}
		time.Sleep(4 * sliceTime)
		if err := s.UndoInterrupted(ctx); err != nil {
			return err
		}
	}
}

// storeInSlices runs the steps as a coroutine, which each transaction resumes until its time is up.
func (w *Writer) storeInSlices(ctx context.Context, commit commitFunc) error {
	s := w.slicer
	var failure error
	resume, stop := iter.Pull(func(yield func(struct{}) bool) {
		s.yield = yield
		failure = w.run(w.steps)
	})
	defer stop()
	for more := true; more; {
		err := commit(ctx, func(tx *db.Tx) (string, error) {
			w.Tx = tx
			s.slice = db.ImportSlice{Position: s.slice.Position + 1}
			s.ends = time.Now().Add(sliceTime)
			_, more = resume()
			if failure != nil || w.DryRun {
				return op.Unchanged, failure
			}
			if err := tx.RenewImport(s.journal); err != nil {
				return "", err
			}
			return op.Unchanged, tx.SaveImportSlice(s.journal, s.slice)
		})
		if err != nil {
			return err
		}
	}
	w.slicer = nil
	return commit(ctx, func(tx *db.Tx) (string, error) {
		if !w.DryRun {
			if err := tx.RenewImport(s.journal); err != nil {
				return "", err
			}
		}
		if err := tx.EndImport(s.journal); err != nil {
			return "", err
		}
		return w.finish(tx, s.last)
	})
}

// pause lets other writes in, if the slice's time is up. w.Tx may be another transaction afterwards.
func (w *Writer) pause() error {
	if w.slicer != nil && time.Now().After(w.slicer.ends) && !w.slicer.yield(struct{}{}) {
		return context.Canceled
	}
	return w.cancelled()
}

// inLast makes a change that cannot be taken back, in the import's last or only transaction.
func (w *Writer) inLast(write Write) error {
	if w.slicer == nil {
		return write(w)
	}
	w.slicer.last = append(w.slicer.last, step{file: w.file, write: write})
	return nil
}
