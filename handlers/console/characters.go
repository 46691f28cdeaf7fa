package console

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/web"
)

func characterInPath(v *visit) agent.CharacterRef {
	return agent.CharacterRef{CharacterID: v.param("id")}
}

func getCharacter(v *visit) (agent.CharacterResult, error) {
	return do(v, agent.GetCharacter{CharacterRef: characterInPath(v)})
}

func listCharacters(v *visit) error {
	list, err := do(v, agent.ListCharacters{Tag: v.query("tag"), Paging: v.recordsWanted()})
	if err != nil {
		return err
	}
	return v.render(web.CharactersPage(list.Characters, v.pagingUpTo(list.NextOffset, list.Total)))
}

func showCharacter(v *visit, found agent.CharacterResult) error {
	books, err := do(v, agent.ListWorldBooks{CharacterID: found.Character.ID, Paging: agent.Paging{Limit: 10}})
	if err != nil {
		return err
	}
	return v.render(web.CharacterPage(found.Character, found.UsedBy, books.WorldBooks))
}

func createCharacter(v *visit) error {
	f := web.FormOf(nil)
	saved, ok := saveRecord(v, f, agent.CreateCharacter{})
	if ok {
		return v.done(web.Characters.At(saved.CharacterID), "common.created", "Name", saved.Name)
	}
	return v.render(web.CharacterFormPage(web.Characters.Creating(v.ctx), f))
}

func editCharacter(v *visit, found agent.CharacterResult) error {
	card := found.Character
	f := recordForm(card, "rules", "tags")
	_, ok := saveRecord(v, f, agent.UpdateCharacter{CharacterRef: characterInPath(v)})
	if ok {
		return v.done(web.Characters.At(card.ID), "common.saved", "Name", f.Get("name"))
	}
	return v.render(web.CharacterFormPage(web.Characters.Editing(card.ID, card.Name), f))
}

func deleteCharacter(v *visit, found agent.CharacterResult) error {
	return deleteRecord(v, agent.DeleteCharacter{CharacterRef: characterInPath(v)},
		found.Character.Name, web.CharacterLoss(v.ctx, found.UsedBy), web.Characters.Path)
}

// sendPortrait lets the browser keep a picture, but has it ask each time, so that signing out still hides it.
func sendPortrait(v *visit) error {
	avatar, err := do(v, agent.GetAvatar{CharacterRef: characterInPath(v)})
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", avatar.MediaType)
	v.w.Header().Set("Cache-Control", "private, no-cache")
	v.w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(avatar.Image)))
	http.ServeContent(v.w, v.r, "", time.Time{}, bytes.NewReader(avatar.Image))
	return nil
}

func changePortrait(v *visit, found agent.CharacterResult) error {
	card := found.Character
	f := web.FormOf(nil)
	if v.r.Method == http.MethodPost && v.accept(f, storePortrait(v)) {
		return v.done(web.Characters.At(card.ID), "common.saved", "Name", card.Name)
	}
	return v.render(web.PortraitPage(card.CharacterSummary, f))
}

func storePortrait(v *visit) error {
	file, header, err := v.r.FormFile("image")
	if err != nil {
		return model.Invalid("image", "console.required", "is required")
	}
	defer file.Close()
	if header.Size == 0 { // To the operation, no bytes mean that the picture is to go.
		return model.Invalid("image", "console.empty", "must not be empty")
	}
	image, err := io.ReadAll(file)
	if err == nil {
		_, err = do(v, agent.SetAvatar{CharacterRef: characterInPath(v), Image: image})
	}
	return err
}

func removePortrait(v *visit) error {
	if _, err := do(v, agent.SetAvatar{CharacterRef: characterInPath(v)}); err != nil {
		return err
	}
	return v.done(web.Characters.At(v.param("id")), "characters.picture_removed")
}
