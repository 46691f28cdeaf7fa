package agent

import (
	"context"
	"net/http"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

type GetAvatar struct{ CharacterRef }

func (GetAvatar) Spec() op.Spec {
	return reads("agent_get_avatar", "Get a character's picture, in base64.")
}

func (in GetAvatar) Run(ctx context.Context, _ *Service, r *op.Request) (model.Avatar, error) {
	return view(ctx, r, (*db.Tx).Avatar, in.CharacterID, nil)
}

const maxAvatarMiB = 8

type SetAvatar struct {
	CharacterRef
	Image []byte `json:"image,omitzero" doc:"PNG, JPEG, GIF or WebP of at most 8 MiB, in base64. None removes the picture."`
}

func (SetAvatar) Spec() op.Spec {
	spec := writes(op.Updates, "agent_set_avatar", "Replace or remove a character's picture.")
	spec.MaxText = 64 << 20 // The limit on the image is checked after decoding, so that the refusal names it.
	return spec
}

func (in SetAvatar) Run(ctx context.Context, _ *Service, r *op.Request) (CharacterRef, error) {
	avatar := model.Avatar{MediaType: http.DetectContentType(in.Image), Image: in.Image}
	if len(in.Image) > maxAvatarMiB<<20 {
		return in.CharacterRef, model.Invalid("image", "agent.too_large", "is larger than the limit of %d MiB",
			maxAvatarMiB)
	}
	if len(in.Image) > 0 && !slices.Contains([]string{
		"image/png", "image/jpeg", "image/gif", "image/webp",
	}, avatar.MediaType) {
		return in.CharacterRef, model.Invalid("image", "agent.portrait_kind",
			"should be a PNG, JPEG, GIF or WebP picture")
	}
	_, err := change(ctx, r, (*db.Tx).Character, in.CharacterID, func(tx *db.Tx, card *model.Character) error {
		return tx.SetAvatar(card, avatar)
	})
	return in.CharacterRef, err
}
