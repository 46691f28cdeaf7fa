package web

import (
	"context"
	"embed"
	"io/fs"
	"maps"
	"regexp"
	"strconv"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"

	"github.com/catflap/catflap/db/model"
)

// problemFiles translate the messages that operations word in English, one file for each package.
//
//go:embed problems/*.yaml
var problemFiles embed.FS

var problemTranslations = sync.OnceValue(func() map[language.Tag]map[model.MessageID]string {
	translations := map[language.Tag]map[model.MessageID]string{}
	for _, spoken := range Languages {
		translations[spoken.Tag] = map[model.MessageID]string{}
		names, _ := fs.Glob(problemFiles, "problems/*."+spoken.Tag.String()+".yaml") // A tag has no glob syntax.
		for _, name := range names {
			content, _ := problemFiles.ReadFile(name) // Glob has just found it.
			var file map[model.MessageID]string
			if err := yaml.Unmarshal(content, &file); err != nil {
				panic(name + ": " + err.Error())
			}
			maps.Copy(translations[spoken.Tag], file)
		}
	}
	return translations
})

// parameterMark stands for a message's first parameter as {1}, and so on.
var parameterMark = regexp.MustCompile(`\{[1-9]\}`)

// Translate gives a phrase in the page's language. One that a later or earlier release stored
// may have no translation here, and is shown in English.
func Translate(ctx context.Context, phrase model.Phrase) string {
	translation := problemTranslations()[PageOf(ctx).Language.Tag][phrase.ID]
	if translation == "" {
		return phrase.Text
	}
	return parameterMark.ReplaceAllStringFunc(translation, func(mark string) string {
		position, _ := strconv.Atoi(mark[1:2]) // The pattern took one digit.
		if position > len(phrase.Params) {
			return ""
		}
		return Translate(ctx, phrase.Params[position-1])
	})
}
