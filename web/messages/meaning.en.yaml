meaning.add_model: Add an embedding model
meaning.counts: "{{.Indexed}} indexed, {{.Pending}} waiting"
meaning.dimensions: Dimensions
meaning.empty: Search matches keywords only
meaning.empty.hint: To match meaning too, add an embedding model from any OpenAI-compatible service, such as Ollama or llama.cpp on your own machine, and choose it here.
meaning.floor: Minimum similarity
meaning.lead: With an embedding model, memories, messages, knowledge and tools are found by what they mean, as well as by their words.
meaning.meanwhile: Keyword search goes on working.
meaning.min_similarity: Minimum similarity
meaning.min_similarity.hint: Below it, meaning alone finds nothing. Leave it empty to have it measured for the model.
meaning.model: Embedding model
meaning.model.hint: Every memory, message, document and query of this namespace is sent to it, private ones too. Changing it makes all vectors again.
meaning.none: None (keywords only)
meaning.query_prefix: Query prefix
meaning.query_prefix.hint: Only for a model that expects one, such as "query:" and a space.
meaning.ready: Up to date
meaning.rebuild: Make all vectors again
meaning.rebuild.hint: For when the service now runs another model under the same name.
meaning.saved: The search settings are saved.
meaning.setting: Settings
meaning.text_prefix: Text prefix
meaning.text_prefix.hint: The same for stored texts, such as "passage:" and a space.
meaning.vectors: Vectors
nav.search: Search
