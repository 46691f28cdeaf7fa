package meaning

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// Models differ widely in what they call unrelated: a cosine of 0.1 for some, and of 0.75 for others.
// None of these statements answers any of these questions, so their similarities measure that.
var (
	unrelatedQuestions = []string{
		"When does the last ferry leave?", "How do I remove a stain from wool?", "Who wrote this opera?",
		"Why is my printer offline?", "What does a lawyer charge?", "Where did I leave my umbrella?",
		"rename a branch", "Is it safe to feed ducks bread?", "How tall is the lighthouse?",
		"Which chess opening suits a beginner?", "convert a spreadsheet to slides", "What did she say about the election?",
		"明天会下雨吗？", "怎样给自行车补胎？", "这首诗是谁写的？", "如何申请专利？",
	}
	unrelatedStatements = []string{
		"The dough should rest for an hour before baking.", "Copper prices fell for a third week.",
		"He has been learning to juggle since spring.", "The compiler warns about unused variables.",
		"Glaciers carve valleys over thousands of years.", "Our neighbours painted their fence yellow.",
		"Thanks, that was a lovely birthday present!", "The vaccine is given in two doses.",
		"Lists the members of a mailing list.", "The museum's Egyptian wing reopened after repairs.",
		"Our goalkeeper injured her wrist in training.", "A prime number has exactly two divisors.",
		"仓库里还剩三十箱苹果。", "奶奶每天早上打太极拳。", "这款手机的电池很耐用。", "会议改到了三楼。",
	}
)

// floorSpreads is how far above unrelated texts a similarity must be to count by itself. It is lower for
// tools: a stray one is passed over, while a stray memory is taken for a fact.
const floorSpreads, toolFloorSpreads = 3, 2

var errUniform = model.Problemf("meaning.uniform",
	"the model gives every text the same vector; check that this is an embedding model")

// floor is the similarity below which meaning alone finds nothing.
func floor(setting *model.SearchSetting, spreads float64) float64 {
	if setting.Options.MinSimilarity > 0 {
		return setting.Options.MinSimilarity
	}
	c := setting.Calibration
	return c.Mean + spreads*c.Spread
}

func (e embedder) calibrate(ctx context.Context) error {
	questions, err := e.embedAll(ctx, e.Options.QueryPrefix, unrelatedQuestions)
	if err != nil {
		return err
	}
	statements, err := e.embedAll(ctx, e.Options.TextPrefix, unrelatedStatements)
	if err != nil {
		return err
	}
	calibration := measure(questions, statements)
	if calibration.Spread < 1e-4 {
		return errUniform
	}
	calibration.Space = e.space
	return e.service.store.Write(ctx, func(tx *db.Tx) error { return tx.SaveCalibration(e.Namespace, calibration) })
}

// measure goes by quartiles, since a model that does not know one of the languages finds all its texts alike.
func measure(questions, statements []search.Vector) (c model.Calibration) {
	var similarities []float64
	for _, question := range questions {
		c.Dimensions = max(c.Dimensions, question.Dimensions())
		for _, statement := range statements {
			similarities = append(similarities, float64(question.Similarity(statement)))
		}
	}
	slices.Sort(similarities)
	quarter := len(similarities) / 4
	const quartilesApart = 1.349 // In standard deviations, of a normal distribution.
	c.Mean = similarities[2*quarter]
	c.Spread = (similarities[3*quarter] - similarities[quarter]) / quartilesApart
	return c
}
