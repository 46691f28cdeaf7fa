package mcpservers

// readZedFields flattens the command that older settings give as an object, and refuses an extension's server.
func (e *entry) readZedFields() {
	if e.fields.Raw("command").Kind() == '{' {
		command := e.fields.Object("command")
		e.fields.Put("command", command.Raw("path"))
		e.fields.Fill(command)
		e.fields.Delete("path")
	}
	source := e.text("source")
	if (source == "extension" || e.fields.Has("settings")) && e.fields.Text("command", "url") == "" {
		e.refuse("mcpservers.zed_extension", "a Zed extension runs it, so the file has no command for it")
	}
}
