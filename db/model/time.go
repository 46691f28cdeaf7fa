package model

import (
	"time"
)

// Time is an instant in Unix milliseconds, written as RFC 3339 in UTC. Zero means "never".
type Time int64

// Now returns the current Time.
func Now() Time { return TimeOf(time.Now()) }

// TimeOf converts from the standard library's type.
func TimeOf(t time.Time) Time { return Time(t.UnixMilli()) }

// Std converts to the standard library's type, in UTC.
func (t Time) Std() time.Time { return time.UnixMilli(int64(t)).UTC() }

// Add returns the Time that is d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// AddDays returns the Time that is some days later.
func (t Time) AddDays(days int) Time { return TimeOf(t.Std().AddDate(0, 0, days)) }

func (t Time) String() string { return t.Std().Format(time.RFC3339Nano) }

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) { return t.Std().MarshalText() }

// UnmarshalText reads RFC 3339, or a date alone as midnight UTC.
func (t *Time) UnmarshalText(text []byte) error {
	layout := time.RFC3339
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	parsed, err := time.Parse(layout, string(text))
	if err != nil {
		return Problemf("model.time",
			"should be a time such as 2030-01-31T12:00:00Z, or a date such as 2030-01-31")
	}
	*t = TimeOf(parsed)
	return nil
}

// Duration is written as Go writes it ("30s", "1m30s").
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return Problemf("model.route_duration", "should be a duration with its unit, such as 30s or 2m")
	}
	*d = Duration(parsed)
	return nil
}
