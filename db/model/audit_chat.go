package model

import "strings"

// Chat is the id of the chat whose message or reply the entry is about, if any.
func (e *AuditEntry) Chat() string {
	if !strings.HasPrefix(e.Operation, "chat_") && !strings.HasSuffix(e.Operation, "_message") {
		return ""
	}
	_, chat, _ := strings.Cut(e.Subject, " in ")
	return chat
}
