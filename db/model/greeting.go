package model

// Greetings are those that a chat may open with: the first message, which may be empty, and then the others.
func (c *Character) Greetings() []string {
	return append([]string{c.FirstMessage}, c.AlternateGreetings...)
}
