package console

import (
	"io"
	"mime"
)

// attachment begins a download. From the first write on there can be no error page.
func (v *visit) attachment(name, contentType string) io.Writer {
	v.w.Header().Set("Content-Type", contentType)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return v.w
}
