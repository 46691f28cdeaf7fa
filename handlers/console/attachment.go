package console

import (
	"io"
	"mime"
	"net/http"
	"time"
)

// attachmentStall cuts off a client that has stopped reading, to free what its download holds.
const attachmentStall = time.Minute

// attachment begins a download. From the first write on there can be no error page.
func (v *visit) attachment(name, contentType string) io.Writer {
	v.w.Header().Set("Content-Type", contentType)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return attachmentWriter{v.w}
}

type attachmentWriter struct{ w http.ResponseWriter }

func (a attachmentWriter) Write(chunk []byte) (int, error) {
	_ = http.NewResponseController(a.w).SetWriteDeadline(time.Now().Add(attachmentStall))
	return a.w.Write(chunk)
}
