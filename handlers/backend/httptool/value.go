package httptool

import (
	"math/big"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// argument is one member of a call's arguments, still in the caller's own JSON.
type argument struct {
	name  string
	value gjson.Result
}

func members(object gjson.Result) []argument {
	list := make([]argument, 0, 8)
	object.ForEach(func(name, value gjson.Result) bool {
		list = append(list, argument{name.Str, value})
		return true
	})
	return list
}

// texts is a value outside JSON: nothing for null, and one text for each item of an array.
func texts(value gjson.Result) []string {
	var list []string
	for _, item := range value.Array() { // Any other value counts as an array of one.
		if item.Type != gjson.Null {
			list = append(list, text(item))
		}
	}
	return list
}

func text(value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return value.Str
	case value.Type == gjson.Number && strings.ContainsAny(value.Raw, "eE"):
		// Some clients write large ids so, and no backend reads that in a URL. The guard bounds the exponent.
		if exact, ok := new(big.Rat).SetString(value.Raw); ok {
			digits, _ := exact.FloatPrec()
			return exact.FloatString(digits)
		}
	case value.Type == gjson.JSON:
		return compact(value)
	}
	return value.Raw
}

// escape leaves only letters, digits and -._~, so that its result is plain text anywhere in a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// joined is a value in a place that has room for one text only.
func joined(value gjson.Result, clean func(string) string) string {
	list := texts(value)
	for i := range list {
		list[i] = clean(list[i])
	}
	return strings.Join(list, ",")
}

func separated(dst []byte, separator byte) []byte {
	if len(dst) == 0 {
		return dst
	}
	return append(dst, separator)
}
