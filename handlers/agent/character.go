package agent

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// CharacterRef names a character.
type CharacterRef struct {
	CharacterID string `json:"character_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
}

type ListCharacters struct {
	Tag string `json:"tag,omitzero" jsonschema:"maxLength=200"`
	Paging
}

type CharacterList struct {
	Page
	Characters []model.CharacterSummary `json:"characters"`
}

func (ListCharacters) Spec() op.Spec {
	return reads("web_list_characters", "List character cards in creation order.")
}

func (in ListCharacters) Run(ctx context.Context, _ *Service, r *op.Request) (CharacterList, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (CharacterList, error) {
		list, total, err := tx.Characters(r.Namespace(), in.Tag, in.listing())
		return CharacterList{pageOf(in.Offset, len(list), total), list}, err
	})
}

type GetCharacter struct{ CharacterRef }

type CharacterResult struct {
	Character model.Character     `json:"character"`
	UsedBy    model.CharacterTies `json:"used_by"`
}

func (GetCharacter) Spec() op.Spec {
	return reads("web_get_character",
		"Get a whole character card as it is stored. To play the character, use web_build_context.")
}

func (in GetCharacter) Run(ctx context.Context, _ *Service, r *op.Request) (out CharacterResult, err error) {
	out.Character, err = view(ctx, r, (*db.Tx).Character, in.CharacterID,
		func(tx *db.Tx, card *model.Character) (err error) {
			out.UsedBy, err = tx.CharacterTies(card)
			return err
		})
	return out, err
}

// CardFields are the optional fields of a character card.
type CardFields struct {
	Description             *string  `json:"description,omitzero" doc:"Here and below, {{char}} and {{user}} stand for the two names."`
	Personality             *string  `json:"personality,omitzero"`
	Scenario                *string  `json:"scenario,omitzero"`
	SystemPrompt            *string  `json:"system_prompt,omitzero"`
	FirstMessage            *string  `json:"first_message,omitzero" doc:"The greeting that opens a chat."`
	Rules                   List     `json:"rules,omitzero" doc:"Comma-separated, or an array when a rule holds a comma."`
	Tags                    List     `json:"tags,omitzero" doc:"Comma-separated, or an array."`
	Nickname                *string  `json:"nickname,omitzero" jsonschema:"maxLength=500" doc:"Stands for {{char}} in place of the name."`
	AlternateGreetings      []string `json:"alternate_greetings,omitzero"`
	ExampleDialogue         *string  `json:"example_dialogue,omitzero"`
	PostHistoryInstructions *string  `json:"post_history_instructions,omitzero" doc:"Goes after the chat's history."`
	BasicInfo               *string  `json:"basic_info,omitzero"`
	ResponseFormat          *string  `json:"response_format,omitzero"`
}

func (f *CardFields) assignTo(card *model.Character) {
	op.Assign(&card.Description, f.Description)
	op.Assign(&card.Personality, f.Personality)
	op.Assign(&card.Scenario, f.Scenario)
	op.Assign(&card.SystemPrompt, f.SystemPrompt)
	op.Assign(&card.FirstMessage, f.FirstMessage)
	f.Rules.assignTo(&card.Rules)
	f.Tags.assignTo(&card.Tags)
	op.Assign(&card.Nickname, f.Nickname)
	List(f.AlternateGreetings).assignTo(&card.AlternateGreetings)
	op.Assign(&card.ExampleDialogue, f.ExampleDialogue)
	op.Assign(&card.PostHistoryInstructions, f.PostHistoryInstructions)
	op.Assign(&card.BasicInfo, f.BasicInfo)
	op.Assign(&card.ResponseFormat, f.ResponseFormat)
}

type CreateCharacter struct {
	Name string `json:"name" jsonschema:"required,minLength=1,maxLength=500"`
	CardFields
}

type CharacterSaved struct {
	CharacterRef
	Name string `json:"name"`
}

func (CreateCharacter) Spec() op.Spec {
	return writes(op.Adds, "web_create_character",
		"Create a character card: a persona that chat sessions and world books can be bound to.")
}

func (in CreateCharacter) Run(ctx context.Context, _ *Service, r *op.Request) (CharacterSaved, error) {
	if err := filled("name", in.Name); err != nil {
		return CharacterSaved{}, err
	}
	var card model.Character
	card.Namespace = r.Namespace()
	card.Name = in.Name
	in.assignTo(&card)
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		err := tx.SaveCharacter(&card)
		return card.ID, err
	})
	return CharacterSaved{CharacterRef{card.ID}, card.Name}, err
}

type UpdateCharacter struct {
	CharacterRef
	Name *string `json:"name,omitzero" jsonschema:"minLength=1,maxLength=500"`
	CardFields
	Edit
}

func (UpdateCharacter) Spec() op.Spec {
	return writes(op.Updates, "web_update_character", "Change a character card."+onlyGiven)
}

func (in UpdateCharacter) Run(ctx context.Context, _ *Service, r *op.Request) (CharacterSaved, error) {
	saved, err := change(ctx, r, (*db.Tx).Character, in.CharacterID, func(tx *db.Tx, card *model.Character) error {
		op.Assign(&card.Name, in.Name)
		in.assignTo(card)
		if err := filledIfGiven("name", in.Name); err != nil {
			return err
		}
		if err := in.begin(model.Kind("character"), &card.Record); err != nil {
			return err
		}
		return tx.SaveCharacter(card)
	})
	return CharacterSaved{in.CharacterRef, saved.Name}, err
}

type DeleteCharacter struct{ CharacterRef }

func (DeleteCharacter) Spec() op.Spec {
	return writes(op.Deletes, "web_delete_character",
		"Delete a character card, for good. Its chats and world books stay, unbound; a book that had no other "+
			"character is disabled.")
}

func (in DeleteCharacter) Run(ctx context.Context, _ *Service, r *op.Request) (CharacterRef, error) {
	_, err := change(ctx, r, (*db.Tx).Character, in.CharacterID, (*db.Tx).DeleteCharacter)
	return in.CharacterRef, err
}
