package loose

import (
	"crypto/sha256"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	maxText  = 1 << 20
	maxNotes = 5
)

// What a note says that a value should have been.
var (
	wantText   = model.Phrasef("loose.want_text", "text")
	wantBool   = model.Phrasef("loose.want_bool", "true or false")
	wantNumber = model.Phrasef("loose.want_number", "a number")
	wantDate   = model.Phrasef("loose.want_date", "a date with one meaning, such as 2030-01-31 12:00")
)

// Remarks gathers what was wrong with the values that were asked for.
type Remarks struct {
	// Err is a value past a limit, which must refuse the file.
	Err     error
	notes   []model.Phrase
	omitted int
}

// Note records something that the report should say.
func (r *Remarks) Note(id model.MessageID, format string, args ...any) {
	note := model.Phrasef(id, format, args...)
	switch {
	case slices.ContainsFunc(r.notes, func(other model.Phrase) bool { return other.Text == note.Text }):
	case len(r.notes) == maxNotes:
		r.omitted++
	default:
		r.notes = append(r.notes, note)
	}
}

// Notes is every note on one line.
func (r *Remarks) Notes() model.Phrase {
	if r.omitted > 0 {
		return model.Phrasef("loose.more_notes", "%s; and %d more", model.JoinPhrases(r.notes...), r.omitted)
	}
	return model.JoinPhrases(r.notes...)
}

func (r *Remarks) unreadable(path string, value jsontext.Value, wanted model.Phrase) {
	r.Note("loose.wrong_type",
		"%s is %s, which is not %s, so it is not used", path, model.Preview(string(value), 40), wanted)
}

// Scalar is a string, or a number or boolean as it is written.
func Scalar(value jsontext.Value) (text string, ok bool) {
	switch value.Kind() {
	case '"':
		unquoted, _ := jsontext.AppendUnquote(nil, value) // Clean has checked it.
		return string(unquoted), true
	case '0', 't', 'f':
		return string(value), true
	default:
		return "", false
	}
}

// Text is the first text that is not empty.
func (o *Object) Text(paths ...string) string {
	for _, path := range paths {
		value := o.Raw(path)
		text, ok := Scalar(value)
		if !ok && value != nil {
			o.unreadable(path, value, wantText)
		}
		if len(text) > maxText {
			o.Err = model.Problemf("loose.too_long", "%s is longer than the limit of %d MiB", path, maxText>>20)
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// Texts is an array of texts, or one text alone. It is never nil.
func (o *Object) Texts(paths ...string) []string {
	list := []string{}
	path, value := o.find(paths)
	if value.Kind() != '[' {
		text := o.Text(paths...)
		if text != "" {
			list = append(list, text)
		}
		return list
	}
	for _, item := range wire.Items(value) {
		if text, ok := Scalar(item); !ok && item.Kind() != 'n' {
			o.unreadable(path, item, wantText)
		} else if strings.TrimSpace(text) != "" {
			list = append(list, text)
		}
	}
	return list
}

// List is Texts, but one text is split at its commas. An array's items never are.
func (o *Object) List(paths ...string) []string {
	if o.Raw(paths...).Kind() != '"' {
		return o.Texts(paths...)
	}
	list := []string{}
	for item := range strings.FieldsFuncSeq(o.Text(paths...), func(r rune) bool { return r == ',' || r == '，' }) {
		item = strings.TrimSpace(item)
		if item != "" {
			list = append(list, item)
		}
	}
	return list
}

type parser[T any] = func(string) (T, error)

// convert reads a scalar whether or not it is in quotes. A blank is as good as absent.
func convert[T any](o *Object, paths []string, fallback T, wanted model.Phrase, parse parser[T]) T {
	path, value := o.find(paths)
	text, ok := Scalar(value)
	text = strings.TrimSpace(text)
	if value == nil || ok && text == "" {
		return fallback
	}
	converted, err := parse(text)
	if err != nil {
		o.unreadable(path, value, wanted)
		return fallback
	}
	return converted
}

// Bool also reads 0 and 1.
func (o *Object) Bool(fallback bool, paths ...string) bool {
	return convert(o, paths, fallback, wantBool, strconv.ParseBool)
}

// Float is a finite number.
func (o *Object) Float(fallback float64, paths ...string) float64 {
	return convert(o, paths, fallback, wantNumber, func(text string) (float64, error) {
		number, err := strconv.ParseFloat(text, 64)
		if err == nil && (math.IsNaN(number) || math.Abs(number) > 1<<53) {
			err = strconv.ErrRange
		}
		return number, err
	})
}

// Int is a number, rounded.
func (o *Object) Int(fallback int, paths ...string) int {
	return int(math.Round(o.Float(float64(fallback), paths...)))
}

// Time is zero when there is none. See ParseTime.
func (o *Object) Time(paths ...string) model.Time {
	return convert(o, paths, 0, wantDate, ParseTime)
}

// Digest fingerprints some texts.
func Digest[T ~string | ~[]byte](parts ...T) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:", len(part))
		hash.Write([]byte(part))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

var notInID = regexp.MustCompile(`[^a-zA-Z0-9_-]+`)

// ID keeps a valid id, and rewrites any other: the same way each time, and no two alike.
func ID(id string) string {
	if model.ValidID(id) {
		return id
	}
	readable := strings.Trim(notInID.ReplaceAllString(id, "_"), "_")
	return strings.TrimPrefix(readable[:min(len(readable), 64)]+"-"+Digest(id)[:12], "-")
}

// IDs hands out ids that differ from one another.
type IDs map[string]int

// Next is ID of wanted, or of its position when that is empty, with a number added if it is taken.
func (used IDs) Next(wanted string) string {
	if wanted == "" {
		wanted = strconv.Itoa(len(used))
	}
	first := ID(wanted)
	id := first
	for used[id] > 0 {
		used[first]++
		id = ID(first + "-" + strconv.Itoa(used[first]))
	}
	used[id] = 1
	return id
}
