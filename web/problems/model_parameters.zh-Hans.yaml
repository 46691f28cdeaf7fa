agent.model_chat_only: 仅用于对话模型，请留空
agent.model_context_small: 至少应为 {1} 个 Token；不清楚时填 0
agent.model_extra_object: 应为不超过 {1} KiB 的 JSON 对象
agent.model_extra_own: 不能包含 {1}，它由 Catflap 自行设置
agent.model_extra_secret: 以明文保存，因此不能包含 {1}；请把密钥填入 api_key
agent.model_no_room: 上下文只有 {1} 个 Token，这样就没有空间留给提示词了
agent.model_unset_both: 不能与 temperature 同时给出
