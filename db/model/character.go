package model

// CharacterSummary is a card as lists show it.
type CharacterSummary struct {
	Record
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Personality string   `json:"personality"`
	Scenario    string   `json:"scenario"`
	Tags        []string `json:"tags"`
	// HasAvatar is kept by the database.
	HasAvatar bool `json:"has_avatar"`
}

// Character is a character card.
type Character struct {
	CharacterSummary
	SystemPrompt string   `json:"system_prompt"`
	FirstMessage string   `json:"first_message"`
	Rules        []string `json:"rules"`
	// Nickname stands for {{char}} in place of the name.
	Nickname                string   `json:"nickname,omitzero"`
	AlternateGreetings      []string `json:"alternate_greetings,omitempty"`
	ExampleDialogue         string   `json:"example_dialogue,omitzero"`
	PostHistoryInstructions string   `json:"post_history_instructions,omitzero"`
	BasicInfo               string   `json:"basic_info,omitzero"`
	ResponseFormat          string   `json:"response_format,omitzero"`
}

// CharacterTies is what deleting a character touches.
type CharacterTies struct {
	// Sessions are kept, without their character.
	Sessions int `json:"sessions"`
	// Books are unbound. SoleBooks of them have no other character, and so are disabled too.
	Books     int `json:"world_books"`
	SoleBooks int `json:"sole_world_books"`
}

// Avatar is a character's picture.
type Avatar struct {
	MediaType string `json:"media_type"`
	Image     []byte `json:"image"`
}
