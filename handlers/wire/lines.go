package wire

import (
	"bufio"
	"bytes"
)

// ReadLine reads on to the end of a line that is too large, where a bufio.Scanner would give up
// for good. Of such a line it returns only the start and the end.
func ReadLine(in *bufio.Reader) (line []byte, tooLarge bool, err error) {
	const kept = 256
	for more := true; more && err == nil; {
		var part []byte
		part, more, err = in.ReadLine()
		tooLarge = tooLarge || len(line)+len(part) > MaxRequest
		if tooLarge && len(line) > 2*kept {
			line = append(line[:kept], line[len(line)-kept:]...)
		}
		line = append(line, part...)
	}
	return line, tooLarge, err
}

// OneLine turns the line breaks of valid JSON, which can only stand between its tokens, into spaces.
func OneLine(text []byte) []byte {
	for _, lineBreak := range []byte("\n\r") {
		for rest := text; ; {
			at := bytes.IndexByte(rest, lineBreak)
			if at < 0 {
				break
			}
			rest[at] = ' '
			rest = rest[at+1:]
		}
	}
	return text
}

// Event is one server-sent event.
type Event struct {
	Type, ID string
	Data     []byte
	// TooLarge is set when Data is only a part of what was sent.
	TooLarge bool
}

// ReadEvent returns the next event that has an id or data.
func ReadEvent(in *bufio.Reader) (event Event, err error) {
	for {
		line, tooLarge, err := ReadLine(in)
		switch {
		case len(line) == 0 && (event.ID != "" || len(event.Data) > 0):
			return event, nil
		case err != nil:
			return Event{}, err
		case len(line) == 0:
			event = Event{} // The type of an empty event must not carry over to the next.
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		event.TooLarge = event.TooLarge || tooLarge
		switch string(field) {
		case "event":
			event.Type = string(value)
		case "id":
			event.ID = string(value)
		case "data":
			if event.Data == nil {
				event.Data = value
				continue
			}
			event.TooLarge = event.TooLarge || len(event.Data)+len(value) > MaxRequest
			if !event.TooLarge {
				event.Data = append(append(event.Data, '\n'), value...)
			}
		}
	}
}
