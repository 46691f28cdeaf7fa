package console_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestAnUnreadableBackupFolderIsExplainedInChinese(t *testing.T) {
	app := apptest.Start(t)
	apptest.Check(t, os.WriteFile(app.Store.BackupFolder(), nil, 0o600))
	admin := consoletest.As(t, app, model.Administrator)
	admin.Post("/preferences", "language", "zh")
	admin.Get("/backups").Want(http.StatusOK, "不是目录")
}
