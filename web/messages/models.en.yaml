models.active: Active
models.api_key: API key
models.api_key.hint: Stored encrypted, and never shown again. A local server may need none.
models.api_key_again: API key
models.api_key_again.hint: "Enter it again: a key is never sent back to the browser."
models.base_url: Base URL
models.base_url.hint: Any OpenAI-compatible endpoint, as Catflap's own machine reaches it.
models.delete_embedding_consequence: Its API key goes with it. If search uses it, the vectors are deleted, and searches match words alone.
models.delete_consequence: Its API key goes with it. Its replies and recorded usage stay, and the next model by priority takes over.
models.disabled: Disabled
models.empty: No models yet
models.empty.hint: Chats need a model to answer. Any OpenAI-compatible endpoint will do, hosted or on your own machine.
models.enabled: Enabled
models.input_price: Price of 1,000 input tokens
models.input_price.hint: Divide a price per million by 1,000.
models.key: Key
models.lead: The enabled chat model with the lowest priority number answers. If it fails before its first token, the next one does.
models.list: List the endpoint's models
models.listed:
  one: "The endpoint offers {{.Count}} model."
  other: "The endpoint offers {{.Count}} models."
models.max_tokens: Longest reply, in tokens
models.max_tokens.hint: 0 leaves it to the endpoint.
models.model: Model
models.model.hint: The endpoint's own name for it.
models.name_optional: The model's, if left blank
models.new: Add a model
models.no_url: no base URL
models.output_price: Price of 1,000 output tokens
models.output_price.hint: Use one currency for all models.
models.presets: Start from a preset, or enter any address.
models.prices: Price of 1,000 in / out
models.priority: Priority
models.priority.hint: The lowest number is tried first.
models.priority_short: Priority
models.probing: Asking the endpoint…
models.provider: Provider
models.purpose: Purpose
models.purpose.chat: Chat
models.purpose.embedding: Embedding
models.purpose.stt: Speech to text
models.purpose.tts: Text to speech
models.purpose.video: Video
models.purpose.vision: Vision
models.search: Search models
models.standby: Standby
models.temperature: Temperature
models.test: Test the connection
models.works: "It works. The model answered in {{.Time}}."

