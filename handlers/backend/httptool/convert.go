package httptool

import "github.com/catflap/catflap/db/model"

// UsualConvertType is where a method's arguments go when its route does not say.
func UsualConvertType(method string) model.ConvertType {
	if expectsBody(method) {
		return model.ConvertNone
	}
	return model.ConvertURL
}
