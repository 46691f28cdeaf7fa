package agenttest

// Tour calls every web_* tool at least once, starting from an empty namespace and leaving it
// empty but for usage. Each Want holds the fields that NekoBot's clients read.
var Tour = []Step{
	{"web_create_character",
		`{"name":"小助手","description":"{{char}} helps {{user}}","personality":"温柔","scenario":"日常",` +
			`"system_prompt":"Be kind","first_message":"Hi {{user}}","rules":"保持友好，不说脏话","tags":"a, b"}`,
		`{"character_id":"$character","name":"小助手"}`},
	{
		"web_update_character", `{"character_id":"$character","name":"Mimi","personality":null,"tags":["a,b"]}`,
		`{"character_id":"$character","name":"Mimi"}`,
	},
	{"web_list_characters", `{}`,
		`{"count":1,"total":1,"characters":[{"id":"$character","name":"Mimi","description":"{{char}} helps ` +
			`{{user}}","personality":"温柔","scenario":"日常","tags":["a,b"],"created_at":"TIME"}]}`},
	{"web_get_character", `{"character_id":"$character"}`,
		`{"character":{"id":"$character","name":"Mimi","description":"{{char}} helps {{user}}","personality":"温柔",` +
			`"scenario":"日常","system_prompt":"Be kind","first_message":"Hi {{user}}","rules":["保持友好",` +
			`"不说脏话"],"tags":["a,b"],"created_at":"TIME","updated_at":"TIME"}}`},

	{"web_create_session", `{"name":"测试会话","character_id":"$character"}`, `{"session_id":"$session","name":"测试会话"}`},
	{
		"web_send_message", `{"session_id":"$session","content":"我的狗"}`,
		`{"message_id":"$message","session_id":"$session"}`,
	},
	{
		"web_update_message", `{"session_id":"$session","message_id":"$message","content":"王国里有猫吗？"}`,
		`{"message_id":"$message","session_id":"$session"}`,
	},
	{"web_update_session", `{"session_id":"$session","tags":"x"}`, `{"session_id":"$session","name":"测试会话"}`},
	{"web_list_sessions", `{}`,
		`{"count":1,"sessions":[{"id":"$session","name":"测试会话","type":"web","sender_name":"Mimi",` +
			`"character_id":"$character","message_count":2,"created_at":"TIME",` +
			`"archived":false,"session_mode":"character"}]}`},
	{"web_get_session", `{"session_id":"$session"}`,
		`{"session":{"id":"$session","name":"测试会话","type":"web","sender_name":"Mimi","character_id":"$character",` +
			`"system_prompt":"Be kind","scenario":"日常","message_count":2,"messages":[{"role":"assistant",` +
			`"content":"Hi User"},{"id":"$message"}],"created_at":"TIME",` +
			`"archived":false,"session_mode":"character","tags":["x"]}}`},
	{"web_get_messages", `{"session_id":"$session","limit":1}`,
		`{"count":1,"total":2,"next_offset":1,"messages":[{"id":"$message","role":"user","content":"王国里有猫吗？",` +
			`"sender":"mcp_user","source":"mcp","timestamp":"TIME"}]}`},
	{
		"web_search_messages", `{"query":"猫"}`,
		`{"count":1,"results":[{"message_id":"$message","session_id":"$session","score":"SCORE","preview":"王国里有猫吗？"}]}`,
	},

	{"web_create_world_book", `{"name":"奇幻","character_ids":"$character"}`, `{"book_id":"$book","name":"奇幻"}`},
	{"web_update_world_book", `{"book_id":"$book","description":"剑与魔法"}`, `{"book_id":"$book","name":"奇幻"}`},
	{
		"web_add_world_book_entry", `{"book_id":"$book","content":"王国建立于…","keywords":"王国,历史"}`,
		`{"entry_id":"$entry","book_id":"$book"}`,
	},
	{
		"web_update_world_book_entry", `{"book_id":"$book","entry_id":"$entry","name":"王国历史"}`,
		`{"entry_id":"$entry","book_id":"$book"}`,
	},
	{"web_list_world_books", `{}`,
		`{"count":1,"world_books":[{"id":"$book","name":"奇幻","description":"剑与魔法",` +
			`"entry_count":1,"character_ids":["$character"],"enabled":true,"created_at":"TIME"}]}`},
	{"web_get_world_book", `{"book_id":"$book"}`,
		`{"world_book":{"id":"$book","name":"奇幻","description":"剑与魔法",` +
			`"character_ids":["$character"],"entries":[{"id":"$entry","name":"王国历史","keywords":["王国",` +
			`"历史"],"content":"王国建立于…","priority":50,"entry_type":"lore",` +
			`"always_on":false,"enabled":true,"match_mode":"any"}],"enabled":true,"created_at":"TIME",` +
			`"updated_at":"TIME"}}`},

	{"web_add_memory", `{"title":"用户喜欢猫","content":"提到过","character_name":"Mimi"}`, `{"memory_id":"$memory"}`},
	{"web_update_memory", `{"memory_id":"$memory","target_id":"$session"}`, `{"memory_id":"$memory"}`},
	{"web_list_memories", `{"character_name":"Mimi"}`,
		`{"count":1,"memories":[{"id":"$memory","title":"用户喜欢猫","content":"提到过","target_id":"$session",` +
			`"character_name":"Mimi","type":"long","expire_days":7,"priority":"normal","created_at":"TIME",` +
			`"updated_at":"TIME"}]}`},
	{"web_search_memories", `{"query":"猫?"}`, `{"query":"猫?","count":1,"results":[{"id":"$memory","score":"SCORE"}]}`},

	{
		"web_add_knowledge", `{"title":"API 文档","content":"old","source":"内部 wiki","tags":"api，技术"}`,
		`{"doc_id":"$document","title":"API 文档"}`,
	},
	{"web_update_knowledge", `{"doc_id":"$document","content":"王国的接口"}`, `{"doc_id":"$document","title":"API 文档"}`},
	{"web_list_knowledge", `{}`,
		`{"count":1,"documents":[{"id":"$document","title":"API 文档","source":"内部 wiki","tags":["api",` +
			`"技术"],"size":5,"preview":"王国的接口","created_at":"TIME"}]}`},
	{
		"web_search_knowledge", `{"query":"API"}`,
		`{"query":"API","count":1,"results":[{"doc_id":"$document","title":"API 文档","score":"SCORE",` +
			`"preview":"王国的接口"}]}`,
	},
	{
		"web_get_knowledge", `{"doc_id":"$document","offset":1,"limit":2}`,
		`{"document":{"id":"$document","content":"国的","size":5},"next_offset":3}`,
	},

	{"web_build_context", `{"session_id":"$session"}`,
		`{"character_name":"Mimi",` +
			`"pieces":[{"id":"system_prompt"},{"id":"description"},{"id":"personality"},{"id":"scenario"},{"id":"rules"},{"id":"$entry","cause":"keyword"},{"id":"$memory","matched":["猫"]},{"id":"$document","matched":["王国"]}]}`},

	{"web_save_ai_model", `{"name":"GPT-4o","model":"gpt-4o","base_url":"https://api.example.com",` +
		`"api_key":"sk-secret","temperature":0.7,"max_tokens":2000,"input_price":0.5,"output_price":1.5}`,
		`{"model_id":"$model","name":"GPT-4o"}`},
	{"web_list_ai_models", `{}`,
		`{"count":1,"models":[{"id":"$model","name":"GPT-4o","provider":"openai","model":"gpt-4o","purpose":"chat",` +
			`"enabled":true,"base_url":"https://api.example.com","api_key":"********",` +
			`"temperature":0.7,"max_tokens":2000,"priority":10,"input_price":0.5,"output_price":1.5}]}`},
	{
		"web_get_active_models", `{}`,
		`{"active_models":{"chat":{"id":"$model","name":"GPT-4o","model":"gpt-4o","provider":"openai",` +
			`"purpose":"chat","priority":10}}}`,
	},
	{
		"web_record_token_usage", `{"model_name":"gpt-4o","input_tokens":1000,"output_tokens":500,"requests":2}`,
		`{"cost":1.25}`,
	},
	{
		"web_get_token_usage", `{"model_name":"gpt-4o"}`,
		`{"model_name":"gpt-4o","usage":{"input_tokens":1000,"output_tokens":500,"requests":2}}`,
	},
	{"web_get_token_usage", `{}`,
		`{"total":{"input_tokens":1000,"output_tokens":500,"total_tokens":1500,"requests":2},"by_model":{"gpt-4o":{"input_tokens":1000,"output_tokens":500,"total_tokens":1500,"requests":2}}}`},

	{"web_delete_ai_model", `{"model_id":"$model"}`, `{"model_id":"$model"}`},
	{"web_delete_knowledge", `{"doc_id":"$document"}`, `{"doc_id":"$document"}`},
	{"web_delete_memory", `{"memory_id":"$memory"}`, `{"memory_id":"$memory"}`},
	{
		"web_delete_world_book_entry", `{"book_id":"$book","entry_id":"$entry"}`,
		`{"entry_id":"$entry","book_id":"$book"}`,
	},
	{"web_delete_world_book", `{"book_id":"$book"}`, `{"book_id":"$book"}`},
	{"web_delete_message", `{"session_id":"$session","message_id":"$message"}`, `{"message_id":"$message"}`},
	{"web_delete_character", `{"character_id":"$character"}`, `{"character_id":"$character"}`},
	{"web_delete_session", `{"session_id":"$session"}`, `{"session_id":"$session"}`},
}
