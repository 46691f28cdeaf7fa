package toolrank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/search"
)

// shortRequest is the most words in a command such as "list my open pull requests". A longer request
// is talk, whose verbs and "my" say little about the tool.
const shortRequest = 8

var (
	// courtesies are how people ask, and not what for.
	courtesies = setOf(`please help need want like would provide give tell know assist looking able possible some about
		also just all our us m d ll am not more specific best information using use hi hello thank thanks really
		make way get find new regarding related including such up out kindly hey sorry try trying interested curious wondering
		think sure take go going come see`)
	// padding is in any talk. Few tools' descriptions have it, so it would pass for rare and telling.
	padding = setOf(`above across after again against along among another anything anyone around because before being
		below between both down during each either even ever every everything few further he her here him his itself least
		less many may might most much must no nor now off once one only other others over own per same shall she since
		something someone still through throughout too toward towards under until upon very via well whether while whose
		will within without yet ve re don doesn didn isn let lot quite rather
		good great better perfect unique popular various different several certain particular additional detailed details
		comprehensive available based include includes thing things kind type specifically particularly especially
		currently actually exactly easily additionally ideally preferably`)
	// plainVerbs say nothing but their action, and would otherwise match "opened" or "started" in any description.
	plainVerbs  = setOf("open make show see view display change set start")
	determiners = setOf("a an the this that on")
)

// request is what a caller asked for.
type request struct {
	// keywords are searched for.
	keywords string
	concepts []string
}

func parseRequest(text string) request {
	words := search.Words(text)
	if len(words) == 0 {
		return request{keywords: text}
	}
	var kin []string
	if len(words) > shortRequest {
		words = slices.DeleteFunc(words, func(word string) bool { return courtesies[word] || padding[word] || word == "my" })
		kin = roots(slices.DeleteFunc(slices.Clone(words), search.IsFiller))
	} else {
		words = readCommand(words)
	}
	asked := concepts(words)
	kin = append(kin, familiesOf(words)...)
	// The text itself stays where Words would lose something: an identifier's whole, or a lone character.
	if strings.ContainsFunc(text, search.StandsAlone) || !strings.Contains(text, " ") {
		words = []string{text}
	}
	added := slices.DeleteFunc(slices.Clone(asked), func(concept string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return search.Stem(word) == concept })
	})
	return request{strings.Join(slices.Concat(words, added, kin), " "), asked}
}

// readCommand adds the action that a short request implies.
func readCommand(words []string) []string {
	verb, object := words[0], words[1:]
	if len(object) == 0 {
		return words
	}
	implied := cmp.Or(verbs[search.Stem(verb)], leadingVerbs[search.Stem(verb)])
	switch {
	case verb == "set" && object[0] == "up":
		implied = creates
	case implied == "" && determiners[object[0]] && !search.IsFiller(verb):
		implied = creates // A noun used as a verb, as in "tag a commit".
	}
	words = slices.Clone(words)
	if plainVerbs[verb] {
		words = words[1:]
	}
	if implied != "" {
		words = append(words, string(implied))
	}
	// "Show the issues" asks for a list, and "show an issue" for one.
	if implied == reads && slices.ContainsFunc(object, isPlural) {
		words = append(words, string(lists))
	}
	if slices.Contains(object, "i") || object[len(object)-1] == "me" {
		words = append(words, "my")
	}
	return words
}
