package rnacos

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const healthTimeout = 5 * time.Second

// ServeHealth answers GET /rnacos/health.
func (d *Door) ServeHealth(w http.ResponseWriter, r *http.Request) {
	// Anyone may ask, so those who ask at the same time share one check.
	_, err, _ := d.health.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), healthTimeout)
		defer cancel()
		err := d.Store.Check(ctx)
		if err != nil {
			d.Log.Error("the health check failed", "error", err, "cause", errors.Unwrap(err))
		}
		return nil, err
	})
	if err != nil {
		writeText(w, http.StatusServiceUnavailable, "error: "+err.Error())
		return
	}
	writeText(w, http.StatusOK, "success")
}
