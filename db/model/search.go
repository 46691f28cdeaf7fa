package model

// PurposeEmbedding is the purpose of the models that turn text into vectors.
const PurposeEmbedding = "embedding"

// SearchDefinition chooses how a namespace searches by meaning.
type SearchDefinition struct {
	Model string `json:"model" jsonschema:"maxLength=200" doc:"The name or id of an AI model of purpose embedding. Empty searches by keywords alone."`
	SearchOptions
}

// SearchOptions fit search to a model.
type SearchOptions struct {
	QueryPrefix   string  `json:"queryPrefix,omitzero" jsonschema:"maxLength=500" doc:"Put before each query, for a model that expects it, such as 'query: '."`
	TextPrefix    string  `json:"textPrefix,omitzero" jsonschema:"maxLength=500" doc:"Put before each stored text, such as 'passage: '."`
	MinSimilarity float64 `json:"minSimilarity,omitzero" jsonschema:"minimum=0,maximum=1" doc:"The cosine below which meaning alone finds nothing. Measured for the model when left out."`
}

// Calibration is how alike a model finds texts that have nothing to do with each other.
type Calibration struct {
	// Space is that of the setting for which it was measured.
	Space      string  `json:"space"`
	Dimensions int     `json:"dimensions"`
	Mean       float64 `json:"mean"`
	Spread     float64 `json:"spread"`
}

// SearchSetting is a namespace's embedding model, with what is known of it.
type SearchSetting struct {
	Namespace   string
	Model       AIModel
	Options     SearchOptions
	Generation  string
	Calibration Calibration
	// Problem is why the latest try to make vectors failed, if it did.
	Problem Phrase
}

// Space names all that a vector depends on besides its text. Vectors of two spaces are never compared.
func (s *SearchSetting) Space() string {
	return Digest([]string{s.Generation, s.Model.BaseURL, s.Model.Model, s.Options.TextPrefix}, nil)
}

// Calibrated reports whether the calibration is that of the present model.
func (s *SearchSetting) Calibrated() bool { return s.Calibration.Space == s.Space() }
