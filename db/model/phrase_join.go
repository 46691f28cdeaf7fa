package model

// JoinPhrases puts phrases on one line, leaving out the empty ones.
func JoinPhrases(phrases ...Phrase) (joined Phrase) {
	for _, phrase := range phrases {
		switch {
		case phrase.Text == "":
		case joined.Text == "":
			joined = phrase
		default:
			joined = Phrasef("joined.phrases", "%s; %s", joined, phrase)
		}
	}
	return joined
}
