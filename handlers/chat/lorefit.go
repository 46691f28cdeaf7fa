package chat

import (
	"context"
	"maps"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/op"
)

type FitLore struct{ agent.MatchEntries }

// Shortfall says how much of an active entry a model has no room for.
type Shortfall string

const (
	ShortfallCut     Shortfall = "cut"
	ShortfallLeftOut Shortfall = "left_out"
	// ShortfallLater is for an entry that fits whole only until the history takes its share.
	ShortfallLater Shortfall = "later"
)

type LoreFit struct {
	// Model is the name of the active chat model, if there is one.
	Model string `json:"active_model"`
	// Shortfalls are by entry id. An entry that always fits has none.
	Shortfalls map[string]Shortfall `json:"shortfalls"`
}

func (FitLore) Spec() op.Spec {
	return op.Spec{
		Name: "chat_fit_lore", Scope: model.WebRead, Effect: op.Reads,
		Description: "Show which of the entries that a text activates in a world book the active chat model has no " +
			"room for, beside the card, other books, memories and knowledge.",
	}
}

func (in FitLore) Run(ctx context.Context, _ *Service, r *op.Request) (LoreFit, error) {
	var material *agent.Material
	var active model.AIModel
	err := r.Read(ctx, func(tx *db.Tx) error {
		book, err := tx.WorldBook(r.Namespace(), in.BookID)
		if err != nil {
			return err
		}
		asked := agent.BuildContext{CharacterID: in.CharacterIn(&book), Message: in.Text}
		material, err = asked.Gather(tx, r.Namespace())
		if err != nil {
			return err
		}
		models, err := tx.ActiveModels(r.Namespace(), model.PurposeChat)
		if len(models) > 0 {
			active = models[0]
		}
		return err
	})
	if err != nil {
		return LoreFit{}, err
	}
	room := promptRoom(&active)
	out := LoreFit{active.Name, map[string]Shortfall{}}
	for id := range in.shortfalls(material, contextRoom(room, historyShare(room))) {
		out.Shortfalls[id] = ShortfallLater
	}
	maps.Copy(out.Shortfalls, in.shortfalls(material, contextRoom(room, framing+tokensIn(in.Text))))
	return out, nil
}

func (in FitLore) shortfalls(material *agent.Material, tokens int) map[string]Shortfall {
	fitted := fitContext(material, tokens)
	found := map[string]Shortfall{}
	for _, piece := range fitted.Pieces {
		if piece.BookID == in.BookID && piece.Cut {
			found[piece.ID] = ShortfallCut
		}
	}
	for _, piece := range fitted.NoRoom {
		if piece.BookID == in.BookID {
			found[piece.ID] = ShortfallLeftOut
		}
	}
	return found
}
