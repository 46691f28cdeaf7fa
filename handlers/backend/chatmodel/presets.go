package chatmodel

// Preset is where a well-known service listens.
type Preset struct {
	Provider, Name, BaseURL string
	// ContextSize is set for a service that drops the start of a longer prompt without a word.
	ContextSize int
}

// Presets name no model, because the endpoint's own list is always the current one.
var Presets = []Preset{
	{"openai", "OpenAI", "https://api.openai.com/v1", 0},
	{"deepseek", "DeepSeek", "https://api.deepseek.com", 0},
	{"ollama", "Ollama", "http://127.0.0.1:11434/v1", 4096},
	{"llama.cpp", "llama.cpp", "http://127.0.0.1:8080/v1", 0},
	{"vllm", "vLLM", "http://127.0.0.1:8000/v1", 0},
}
