package rnacos

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/handlers/system"
)

// maxDownloads bounds the disk space that snapshots take.
const maxDownloads = 4

// ServeBackup answers GET /rnacos/backup.
func (d *Door) ServeBackup(w http.ResponseWriter, r *http.Request) {
	address := site.Client(r)
	err := d.Backups.Admit(r.URL.Query().Get("token"), address)
	if errors.Is(err, system.ErrWrongToken) {
		d.Log.Warn("a backup token was refused", "client", address)
	}
	if model.CodeOf(err) == model.RateLimited {
		retryLater(w, err.Error())
		return
	}
	if err != nil {
		writeText(w, http.StatusInternalServerError, err.Error())
		return
	}
	defer d.downloads.Add(-1)
	if d.downloads.Add(1) > maxDownloads {
		retryLater(w, "too many backups are being downloaded; try again shortly")
		return
	}

	snapshot, err := d.Backups.Take(r.Context(), address)
	if err != nil {
		if r.Context().Err() == nil {
			d.Log.Error("a backup failed", "error", err)
		}
		writeText(w, http.StatusInternalServerError, "backup failed: "+op.Coded(err).Message)
		return
	}
	defer snapshot.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatInt(snapshot.Size, 10))
	filename := "catflap-" + time.Now().UTC().Format("20060102-150405") + ".db"
	w.Header().Set("Content-Disposition", `attachment; filename="`+filename+`"`)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.Copy(w, snapshot.File) // After an error the client sees too short a body.
}

func retryLater(w http.ResponseWriter, reason string) {
	w.Header().Set("Retry-After", strconv.Itoa(int(system.GuessInterval.Seconds())))
	writeText(w, http.StatusTooManyRequests, reason)
}
