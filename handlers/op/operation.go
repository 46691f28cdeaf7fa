package op

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// MaxText is the limit on a text field of a built-in operation.
const MaxText = 1 << 20

// Effect is what an operation does to stored data. It decides the annotations, and whether
// the operation needs confirming.
type Effect int

const (
	// Reads changes nothing.
	Reads Effect = iota + 1
	// Adds creates something new each time.
	Adds
	// Updates overwrites; repeating it changes nothing more.
	Updates
	// Deletes removes for good.
	Deletes
)

// Spec is what an operation says about itself.
type Spec struct {
	Name        string
	Description string
	Scope       model.Scope
	Effect      Effect
	// MaxText replaces the usual limit on each text field.
	MaxText int
	// Unlogged is for arguments whose secrets cannot be found by name, such as whole files.
	Unlogged bool
}

// Input is the one definition of an operation: a struct whose fields are its arguments, with a
// method that runs it on a service S. Out must encode as a JSON object.
type Input[S, Out any] interface {
	Spec() Spec
	Run(ctx context.Context, service S, r *Request) (Out, error)
}

// operation is a built-in Tool.
type operation[S, Out any, In Input[S, Out]] struct {
	info    Info
	derived func() derived
	service S
	store   *db.Store
}

// Define makes a Tool of an input type.
func Define[S, Out any, In Input[S, Out]](store *db.Store, service S, input In) Tool {
	spec := input.Spec()
	writes := spec.Effect != Reads
	o := &operation[S, Out, In]{service: service, store: store}
	o.derived = sync.OnceValue(func() derived { return derive(reflect.TypeFor[In](), writes) })
	schema := newSchema(func() jsontext.Value { return o.derived().schema })
	schema.maxText = cmp.Or(spec.MaxText, MaxText)
	schema.nullIsAbsent = true
	o.info = Info{
		Name: spec.Name, Description: spec.Description, Scope: spec.Scope, Schema: schema,
		Origin: Origin{Source: BuiltinSource, Name: spec.Name}, Confirm: writes, Unlogged: spec.Unlogged,
		Annotations: model.Annotations{
			ReadOnly:    new(!writes),
			Destructive: new(spec.Effect == Updates || spec.Effect == Deletes),
			Idempotent:  new(spec.Effect != Adds),
			OpenWorld:   new(false),
		},
	}
	return o
}

func (o *operation[S, Out, In]) Info() *Info { return &o.info }

func (o *operation[S, Out, In]) Run(ctx context.Context, call *Call) (Result, error) {
	if call.Memory != nil && o.info.ReadOnly() {
		return readWithin(ctx, call.Memory, func() (Output, error) { return o.run(ctx, call) })
	}
	return o.run(ctx, call)
}

func (o *operation[S, Out, In]) run(ctx context.Context, call *Call) (Output, error) {
	input, typed := call.input.(In)
	if !typed {
		if err := json.Unmarshal(call.Arguments, &input); err != nil {
			return Output{}, decodeError(err)
		}
	}
	if err := o.derived().fillDefaults(&input, call.instance); err != nil {
		return Output{}, err
	}
	output, err := input.Run(ctx, o.service, &Request{Call: call, operation: &o.info, store: o.store})
	if err != nil {
		return Output{}, err
	}
	return Output{Value: output}, nil
}

// decodeError blames the field whose value passed the schema but does not fit its Go type.
func decodeError(err error) error {
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok || semantic.Err == nil {
		return model.NewError(model.InvalidInput, "arguments", model.PhraseOf(err))
	}
	field := pointerField(semantic.JSONPointer)
	if semantic.JSONKind == '0' {
		return model.Invalid(field, "op.whole_number",
			"should be a whole number of ordinary size, written without a point")
	}
	return model.NewError(model.InvalidInput, field, model.PhraseOf(semantic.Err))
}

// Assign sets a field from an optional input, and leaves it when that was not given.
func Assign[T any](field, input *T) {
	if input != nil {
		*field = *input
	}
}
