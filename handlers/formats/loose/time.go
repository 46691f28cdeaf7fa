package loose

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
)

var (
	// spelledOut is SillyTavern's 2023-5-12 @21h 32m 29s 228ms, with or without the spaces.
	spelledOut = regexp.MustCompile(`^(\S+?) ?@ ?(\d+)H ?(\d+)M ?(\d+)S(?: ?(\d{1,3})MS)?$`)
	clock      = regexp.MustCompile(`^(?:(.*?)(?:T| AT | ))(\d{1,2}:\d.*)$`)
	zoneName   = regexp.MustCompile(` ?\(.*\)$`)
	tidy       = strings.NewReplacer(",", " ", "年", "-", "月", "-", "日", " ")
	tidyClock  = strings.NewReplacer(" ", "", "GMT+", "+", "GMT-", "-", "GMT", "Z", "UTC", "Z")

	// Every layout is tried, so that a date which reads both day-first and month-first is noticed.
	dayLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006",
		"2-Jan-2006", "Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday January 2 2006", "2.1.2006", "1/2/2006", "2/1/2006",
		"1-2-2006", "2-1-2006",
	}
	clockLayouts = []string{"15:4:5", "15:4", "3:4:5PM", "3:4PM"}
	zoneLayouts  = []string{"", "Z07:00", "Z0700", "Z07"}

	errNoTime = model.Problemf("loose.bad_time", "not a time with one meaning")
)

// ParseTime reads Unix seconds or milliseconds, ISO 8601, and the ways that chat programs and
// people write dates. Without a zone a time is local. 01/02/2024 is refused as ambiguous.
func ParseTime(text string) (model.Time, error) {
	const firstSecond, firstMillisecond, lastMillisecond = 1e8, 1e11, 2.5e14
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
	case number == 0:
		return 0, nil
	case number >= firstSecond && number < firstMillisecond:
		return model.Time(number*1000 + 0.5), nil
	case number >= firstMillisecond && number < lastMillisecond:
		return model.Time(number), nil
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return model.TimeOf(at), nil
	}
	if at, err := time.ParseInLocation("2006-01-02T15:04:05", text, time.Local); err == nil {
		return model.TimeOf(at), nil
	}
	dayText, clockText := splitTime(text)
	day, err := parseDay(dayText)
	if err != nil {
		return 0, err
	}
	for _, zone := range zoneLayouts {
		for _, layout := range clockLayouts {
			if at, err := time.ParseInLocation(time.DateOnly+" "+layout+zone, day+" "+clockText,
				time.Local); err == nil {
				return model.TimeOf(at), nil
			}
		}
	}
	return 0, errNoTime
}

func splitTime(text string) (day, timeOfDay string) {
	text = strings.Join(strings.Fields(tidy.Replace(strings.ToUpper(zoneName.ReplaceAllString(text, "")))), " ")
	parts := spelledOut.FindStringSubmatch(text)
	if parts != nil {
		return parts[1], strings.Join(parts[2:5], ":") + "." + strings.Repeat("0", 3-len(parts[5])) + parts[5]
	}
	parts = clock.FindStringSubmatch(text)
	if parts == nil {
		return text, "0:0"
	}
	return parts[1], tidyClock.Replace(parts[2])
}

func parseDay(text string) (day string, err error) {
	for _, layout := range dayLayouts {
		at, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		found := at.Format(time.DateOnly)
		if day != "" && day != found {
			return "", errNoTime
		}
		day = found
	}
	if day == "" {
		return "", errNoTime
	}
	return day, nil
}
