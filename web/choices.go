package web

import "context"

// Choice is one option of a select, or of a group of radio buttons or check boxes.
type Choice struct{ Value, Label, Hint string }

// Choices labels each value with the message prefix+value, and its hint if there is one.
func Choices[V ~string](ctx context.Context, prefix Msg, values ...V) []Choice {
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i] = Choice{string(value), T(ctx, prefix+Msg(value)), hintOf(ctx, prefix+Msg(value))}
	}
	return choices
}

// plainChoices labels each value with itself.
func plainChoices[V ~string](values ...V) (choices []Choice) {
	for _, value := range values {
		choices = append(choices, Choice{Value: string(value), Label: string(value)})
	}
	return choices
}

// withBlank puts first the choice that leaves a field empty.
func withBlank(ctx context.Context, label Msg, choices []Choice) []Choice {
	return append([]Choice{{Label: T(ctx, label)}}, choices...)
}
