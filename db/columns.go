package db

import (
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// asJSON stores a small structure in a TEXT column, as an argument or as a scan target.
func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

type jsonColumn[T any] struct{ value *T }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.value, json.Deterministic(true))
	return string(encoded), err
}

func (c jsonColumn[T]) Scan(source any) error {
	text, ok := source.(string)
	if !ok {
		// Never shown in the console: a fault of ours, which goes to the log.
		return fmt.Errorf("a JSON column holds %T", source)
	}
	return json.Unmarshal([]byte(text), c.value)
}

// hashColumn scans a BLOB into a model.Hash.
type hashColumn struct{ hash *model.Hash }

func (c hashColumn) Scan(source any) error {
	if raw, ok := source.([]byte); !ok || copy(c.hash[:], raw) != len(c.hash) {
		// Never shown in the console: a fault of ours, which goes to the log.
		return errors.New("a hash column holds no hash")
	}
	return nil
}

// rawColumn stores JSON as it is, and none as NULL.
type rawColumn struct{ value *jsontext.Value }

func (c rawColumn) Value() (driver.Value, error) {
	if len(*c.value) == 0 {
		return nil, nil
	}
	return string(*c.value), nil
}

func (c rawColumn) Scan(source any) error {
	var text string
	err := optional{&text}.Scan(source)
	*c.value = nil
	if text != "" {
		*c.value = jsontext.Value(text)
	}
	return err
}

// optional stores an empty text as NULL, as a foreign key needs.
type optional struct{ text *string }

func (c optional) Value() (driver.Value, error) {
	if *c.text == "" {
		return nil, nil
	}
	return *c.text, nil
}

func (c optional) Scan(source any) error {
	text, ok := source.(string)
	if !ok && source != nil {
		// Never shown in the console: a fault of ours, which goes to the log.
		return fmt.Errorf("a text column holds %T", source)
	}
	*c.text = text
	return nil
}
