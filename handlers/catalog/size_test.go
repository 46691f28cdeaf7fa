package catalog

import (
	"math"
	"testing"
)

// The counts are those of the o200k_base tokenizer.
func TestTheEstimateIsNearARealTokenizersCount(t *testing.T) {
	for text, tokens := range map[string]int{
		"": 0,
		`{"name":"web_get_session","description":"Get a chat session with its p` +
			`rompt and its last 20 messages. For more, use web_get_messages.","inpu` +
			`tSchema":{"properties":{"session_id":{"type":"string","pattern":"^[a-z` +
			`A-Z0-9_-]{1,128}$"}},"additionalProperties":false,"type":"object","req` +
			`uired":["session_id"]},"annotations":{"readOnlyHint":true,"destructive` +
			`Hint":false,"idempotentHint":true,"openWorldHint":false}}`: 103,
		`{"name":"web_list_sessions","description":"List chat sessions in creat` +
			`ion order, without their messages.","inputSchema":{"properties":{"char` +
			`acter_id":{"type":"string","pattern":"^[a-zA-Z0-9_-]{0,128}$","descrip` +
			`tion":"Only this character's chats."},"tag":{"type":"string","maxLengt` +
			`h":200},"archived":{"type":"boolean","description":"Only archived chat` +
			`s, or only the others."},"contains":{"type":"string","maxLength":200,"` +
			`description":"Only names or titles that hold this text."},"newest_firs` +
			`t":{"type":"boolean"},"limit":{"type":"integer","maximum":10000,"minim` +
			`um":1,"default":1000},"offset":{"type":"integer","minimum":0}},"additi` +
			`onalProperties":false,"type":"object"},"annotations":{"readOnlyHint":t` +
			`rue,"destructiveHint":false,"idempotentHint":true,"openWorldHint":fals` +
			`e}}`: 188,
		`{"name":"get_item_list","description":"还可以编辑和发布服务、修改智能体数据、调用工具。只能看到自己的` +
			`主页，以及访问规则向其开放的服务。","inputSchema":{"type":"object","properties":{"id":{` +
			`"type":"string","description":"可以查看服务、工具和智能体数据，不能修改。"}}}}`: 70,
		`{"name":"get_item_list","description":"\"你可用的服务都不需要你自己的账号。\"\"凭据只会发送到这` +
			`些地址，每行一个。用于命令时可以不填。\"","inputSchema":{"type":"object","properties":{"i` +
			`d":{"type":"string","description":"\"调用只使用调用者本人的凭据，绝不借用他人的。\""}}}}`: 84,
	} {
		got := estimateTokens(text)
		if math.Abs(float64(got-tokens)) > 0.2*float64(tokens) {
			t.Errorf("%d tokens are estimated at %d: %s", tokens, got, text)
		}
	}
}
