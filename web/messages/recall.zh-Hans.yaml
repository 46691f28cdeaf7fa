memories.is_replaced: 这条记忆已被新的记忆取代，仅作为历史保留，不会再进入搜索或会话。
memories.replace: 取代
memories.replaced: 已被取代
memories.replacing: 这条记忆将取代旧的记忆，旧记忆会作为历史保留。
memories.restore: 恢复这条已被取代的记忆
memories.see_replacement: 查看新的记忆
