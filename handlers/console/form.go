package console

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/schemaform"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

// uploadMemory is how much of an upload is kept out of a temporary file.
const uploadMemory = 8 << 20

func (v *visit) readForm(route Route) error {
	limit := route.MaxBody
	if v.page.User != nil && strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/") {
		limit = maxUpload
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	err := v.r.ParseForm()
	if err == nil && !route.OwnUpload {
		err = v.r.ParseMultipartForm(uploadMemory)
	}
	return formError(err)
}

func formError(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return model.Errorf(
			model.InvalidInput,
			"console.form_too_large",
			"the form is larger than the limit of %g MiB",
			float64(tooLarge.Limit)/(1<<20),
		)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return model.Errorf(model.InvalidInput, "console.form_unreadable", "the form cannot be read: %v", err)
	}
	return nil
}

// removeUploads does what net/http would, had the router not copied the request.
func (v *visit) removeUploads() {
	if v.r.MultipartForm != nil {
		_ = v.r.MultipartForm.RemoveAll()
	}
}

// submit runs a posted form as an operation: its fields are laid over input, by their JSON names.
// It reports false when the form is to be shown: on a GET, or with the refusal and what was typed.
func submit[S, Out any, In op.Input[S, Out]](v *visit, f *web.Form, input In) (output Out, ok bool) {
	if !v.decode(f, &input) {
		return output, false
	}
	output, err := do[S, Out](v, input)
	return output, v.accept(f, err)
}

// seen guards against a stale edit. It puts the record's current digest in the form's Guarded("seen")
// field, and returns the digest that the posted form was opened with.
func (v *visit) seen(f *web.Form, now op.Seen) op.Seen {
	f.Values.Set("seen", string(now))
	return op.Seen(v.r.PostForm.Get("seen"))
}

// decode is the first half of submit, for a handler that must adjust the input before it runs.
func (v *visit) decode(f *web.Form, input any) bool {
	if v.r.Method != http.MethodPost {
		return false
	}
	var failure error
	for _, name := range slices.Sorted(maps.Keys(v.r.PostForm)) {
		value := typed(v.r.PostForm[name], f.Values[name])
		f.Values[name] = value.texts
		// Go on after a refusal, so that the form comes back with all that was typed.
		err := setField(input, name, value)
		if failure == nil {
			failure = err
		}
	}
	return v.accept(f, failure)
}

// accept is the second half of submit: it puts an error on the form, and reports whether there was none.
func (v *visit) accept(f *web.Form, err error) bool {
	if err != nil {
		f.Error = op.Coded(err)
		v.status = statusOf(f.Error.Code)
	}
	return err == nil
}

// fieldValue is what a form holds under one name.
type fieldValue struct {
	texts []string
	// untouched means that texts is the stored value itself, and needs no tidying.
	untouched bool
}

var browserText = schemaform.BrowserText

// typed undoes what a browser does to text. A field that comes back as a browser returns it
// untouched keeps its stored value to the byte; any other gets "\n" line ends.
func typed(posted, shown []string) fieldValue {
	texts := make([]string, len(posted))
	for i, text := range posted {
		texts[i] = browserText.Replace(text)
	}
	if len(texts) == 1 && len(shown) > 0 && texts[0] == browserText.Replace(strings.Join(shown, "\n")) {
		return fieldValue{shown, true}
	}
	return fieldValue{texts, false}
}

// blameInstead moves a form's error to the control that stands for the field which it blames.
func blameInstead(f *web.Form, control string) {
	f.Error = model.NewError(f.Error.Code, control, f.Error.Reason)
}
