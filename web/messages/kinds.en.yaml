problem.kind_avatar: avatar
problem.kind_backup: backup
problem.kind_call: call
problem.kind_character: character
problem.kind_chat: chat
problem.kind_document: document
problem.kind_draft_entry: draft entry
problem.kind_entry: entry
problem.kind_field: field
problem.kind_file: file
problem.kind_key: key
problem.kind_memory: memory
problem.kind_message: message
problem.kind_model: model
problem.kind_namespace: namespace
problem.kind_openapi_document: OpenAPI document
problem.kind_release: release
problem.kind_server: server
problem.kind_service: service
problem.kind_session: session
problem.kind_setting: setting
problem.kind_tool: tool
problem.kind_tool_spec: tool spec
problem.kind_upstream: upstream
problem.kind_usage: usage
problem.kind_user: user
problem.kind_version: version
problem.kind_world_book: world book
