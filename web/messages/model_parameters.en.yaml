models.context_size: Context size, in tokens
models.context_size.hint: Prompts are cut to fit. Set it for Ollama, which drops the start of a longer one.
models.extra_body: Extra request fields
models.extra_body.hint: A JSON object, added to each request. It is not encrypted, so keep keys out of it.
models.parameters: Parameters of a chat model
models.parameters.hint: What is left blank is not sent.
models.refused: "The endpoint refused {{.Names}}, and answered without."
models.temperature.hint: Blank leaves it to the endpoint.
