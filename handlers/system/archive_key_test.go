package system_test

import (
	"io"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/system"
)

func TestASavedBackupsRecoveryKeyIsDownloadedAndDeletedWithIt(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, system.RunBackup{})
	file := apptest.Do(app, system.GetBackups{}).Files[0]
	var got strings.Builder
	apptest.Do(app, system.DownloadBackup{Name: file.KeyFile, Send: func(_ string, _ int64, content io.Reader) {
		_, err := io.Copy(&got, content)
		apptest.Check(t, err)
	}})
	if got.String() != app.Store.Vault().RecoveryKey()+"\n" {
		t.Errorf("%q gave %.100q", file.KeyFile, got.String())
	}
	apptest.Do(app, system.DeleteBackup{Name: file.Name})
	wantFolder(t, app)
}
