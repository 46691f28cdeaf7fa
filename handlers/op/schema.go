package op

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/portable"
)

// Schema is a tool's JSON Schema. It is compiled at first use, so that a large catalog loads quickly.
type Schema struct {
	source   func() jsontext.Value
	compiled func() (*jsonschema.Schema, error)
	listed   func() portable.Input
	// maxText limits each string, and nullIsAbsent drops null arguments; both for built-in tools only.
	maxText      int
	nullIsAbsent bool
	// foreign is set for an upstream's schema. The upstream checks its own arguments too, so a schema
	// that cannot be compiled here is skipped.
	foreign bool
}

// NewSchema wraps a JSON Schema, which is listed as given unless some client would refuse it.
func NewSchema(source jsontext.Value) *Schema {
	return newSchema(func() jsontext.Value { return source })
}

// ForeignSchema wraps the schema of another MCP server's tool.
func ForeignSchema(source jsontext.Value) *Schema {
	schema := NewSchema(source)
	schema.foreign = true
	return schema
}

func newSchema(source func() jsontext.Value) *Schema {
	schema := &Schema{compiled: sync.OnceValues(func() (*jsonschema.Schema, error) {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source()))
		if err != nil {
			return nil, err
		}
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(jsonschema.SchemeURLLoader{}) // No $ref reads a file or a host.
		compiler.UseRegexpEngine(compilePattern)
		if err := compiler.AddResource(schemaURL, document); err != nil {
			return nil, err
		}
		return compiler.Compile(schemaURL)
	})}
	return schema.shownAs(source)
}

// shownAs copies the schema with another text. Arguments are validated as before.
func (s Schema) shownAs(source func() jsontext.Value) *Schema {
	s.source = source
	s.listed = sync.OnceValue(func() portable.Input { return portable.MendInput(source()) })
	return &s
}

const schemaURL = "catflap:///inputSchema"

// Listed is the schema as clients and models get it.
func (s *Schema) Listed() jsontext.Value { return s.listed().Schema }

// JSON is the schema as it was written.
func (s *Schema) JSON() jsontext.Value { return s.source() }

// Check refuses a schema that cannot validate anything, blaming field.
func (s *Schema) Check(field string) error {
	_, err := s.compiled()
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			at, problem := firstProblem(failure)
			return model.Invalid(field, "op.spec_bad_part", "is not a valid JSON Schema: at %s: %s", at, problem)
		}
	}
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return model.Invalid(field, "op.spec_outside",
			"refers to %s; a $ref or $schema must stay inside the schema", outside.URL)
	}
	if err != nil {
		reason := strings.ReplaceAll(err.Error(), schemaURL, "")
		return model.Invalid(field, "op.spec_not_schema", "is not a valid JSON Schema: %s", reason)
	}
	return nil
}

func (s *Schema) validate(instance map[string]any) error {
	compiled, err := s.compiled()
	if compiled == nil && s.foreign {
		return nil
	} else if err != nil {
		return err
	}
	err = compiled.Validate(instance)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		field, problem := firstProblem(failure)
		return model.NewError(model.InvalidInput, field, problem)
	}
	return err
}

// compilePattern leaves to the backend the patterns that Go cannot read, such as lookaheads:
// refusing them would make the whole tool unusable.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	compiled, err := regexp.Compile(pattern)
	if err == nil {
		return compiled, nil
	}
	return uncheckedPattern(pattern), nil
}

type uncheckedPattern string

func (p uncheckedPattern) String() string        { return string(p) }
func (uncheckedPattern) MatchString(string) bool { return true }
