package console

import (
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/op"
)

func sendExported(v *visit, input op.Input[*imports.Service, imports.Exported]) error {
	exported, err := do(v, input)
	if err != nil {
		return err
	}
	content, mediaType := exported.Content()
	_, _ = v.attachment(exported.FileName, mediaType).Write(content) // A browser that has gone needs no error page.
	return nil
}

func exportCharacter(v *visit) error {
	return sendExported(v, imports.ExportCharacter{CharacterID: v.param("id"), Format: v.query("format")})
}

func exportBook(v *visit) error {
	return sendExported(v, imports.ExportWorldBook{BookID: v.param("id")})
}
