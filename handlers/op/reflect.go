package op

import (
	"reflect"

	"github.com/invopop/jsonschema"
)

// Reflect derives a type's JSON Schema, as that of an operation's input is derived.
func Reflect[T any]() *jsonschema.Schema { return reflector.ReflectFromType(reflect.TypeFor[T]()) }
