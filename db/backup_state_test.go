package db

import (
	"reflect"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func TestABackupFailureKeepsItsPhraseAndAnOlderOneItsText(t *testing.T) {
	store, err := Open(t.Context(), Location{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	var failed model.BackupRun
	failed.Fail(notSaved(errDiskFull, nil))
	older := model.BackupRun{State: model.BackupFailed, Error: "no room", Reason: model.Verbatim("no room")}

	for _, c := range []struct {
		save func(*Tx) error
		want model.BackupRun
	}{
		{func(tx *Tx) error { return tx.SetBackupRun(failed) }, failed},
		{func(tx *Tx) error {
			return tx.setJSONSetting(backupRunSetting, map[string]string{"state": "failed", "error": "no room"})
		}, older},
	} {
		if err := store.Write(t.Context(), c.save); err != nil {
			t.Fatal(err)
		}
		got, err := Get(t.Context(), store, (*Tx).BackupRun)
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v (%v), want %+v", got, err, c.want)
		}
	}
}
