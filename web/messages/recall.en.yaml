memories.is_replaced: A newer memory has replaced this one. It is kept as history, and no longer enters a search or a chat.
memories.replace: Replace
memories.replaced: Replaced
memories.replacing: This memory will take the place of the old one, which is kept as history.
memories.restore: Bring this replaced memory back
memories.see_replacement: See the newer one
