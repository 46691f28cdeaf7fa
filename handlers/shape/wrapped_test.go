package shape

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"
)

func TestJSONThatPythonReturnsAsAStringIsPagedAsJSON(t *testing.T) {
	shaper := Shaper{Budget: &Budget{Characters: 2000, Store: memoryStore{}}}
	result := fmt.Appendf(nil, `{"content":[{"type":"text","text":%[1]s}],"structuredContent":{"result":%[1]s}}`,
		jsonString([]byte(issues(65))))
	page := gjson.Parse(gjson.GetBytes(shaper.Result(t.Context(), result), "content.0.text").Str)
	if page.Get("total").Int() != 65 || !page.Get("items").IsArray() || page.Get("outer.structuredContent").Exists() {
		t.Errorf("got %s", page)
	}
}
