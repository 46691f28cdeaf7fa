package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/web"
)

func editSearch(v *visit) error {
	status, err := do(v, meaning.GetSearch{})
	if err != nil {
		return err
	}
	f := web.FormOf(status.SearchDefinition)
	if _, ok := submit(v, f, meaning.SetSearch{}); ok {
		return v.done("/search", "meaning.saved")
	}
	names, err := embeddingModels(v)
	if err != nil {
		return err
	}
	return v.render(web.MeaningPage(f, status, names))
}

func embeddingModels(v *visit) (names []string, err error) {
	for wanted := (agent.ListModels{}); ; {
		list, err := do(v, wanted)
		if err != nil {
			return nil, err
		}
		for _, m := range list.Models {
			if m.Purpose == model.PurposeEmbedding {
				names = append(names, m.Name)
			}
		}
		wanted.Offset += len(list.Models)
		if len(list.Models) == 0 || wanted.Offset >= list.Total {
			return names, nil
		}
	}
}
