package web

import (
	"context"
	"embed"
	"io/fs"
	"reflect"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Msg is the id of a message in messages/AREA.LANGUAGE.yaml.
type Msg string

// Language is one that the console speaks.
type Language struct {
	Tag  language.Tag
	Name string
}

// Languages lists the console's languages, the default first.
var Languages = []Language{{language.English, "English"}, {language.SimplifiedChinese, "简体中文"}}

// MatchLanguage picks the best language for some Accept-Language values, in order of preference.
func MatchLanguage(wanted ...string) Language {
	_, index := language.MatchStrings(matcher, wanted...)
	return Languages[index]
}

var matcher = language.NewMatcher([]language.Tag{Languages[0].Tag, Languages[1].Tag})

//go:embed messages/*.yaml
var messageFiles embed.FS

type catalogue struct {
	bundle *i18n.Bundle
	// ids holds each language's messages, in their plural form.
	ids map[language.Tag]map[Msg]string
}

// messages is read at first use, so that commands which show no page do not pay for it.
var messages = sync.OnceValue(func() *catalogue {
	c := &catalogue{i18n.NewBundle(language.English), map[language.Tag]map[Msg]string{}}
	c.bundle.RegisterUnmarshalFunc("yaml", yaml.Unmarshal)
	for _, spoken := range Languages {
		c.ids[spoken.Tag] = map[Msg]string{}
	}
	names, _ := fs.Glob(messageFiles, "messages/*.yaml") // The pattern is a constant.
	for _, name := range names {
		file, err := c.bundle.LoadMessageFileFS(messageFiles, name)
		if err != nil {
			panic(name + ": " + err.Error())
		}
		for _, m := range file.Messages {
			if c.ids[file.Tag][Msg(m.ID)] != "" {
				panic(name + " repeats " + m.ID)
			}
			c.ids[file.Tag][Msg(m.ID)] = m.Other
		}
	}
	return c
})

// T translates a message. Pairs of name and value fill its placeholders.
// An integer "Count" also picks the plural form.
func T(ctx context.Context, id Msg, pairs ...any) string {
	data := map[any]any{}
	for i := 0; i+1 < len(pairs); i += 2 {
		data[pairs[i]] = pairs[i+1]
	}
	config := &i18n.LocalizeConfig{MessageID: string(id), TemplateData: data}
	// The library refuses a count with separators, so it gets the number and the page gets the text.
	count := reflect.ValueOf(data["Count"])
	if count.CanInt() {
		config.PluralCount = count.Int()
		data["Count"] = Number(ctx, count.Int())
	}
	localizer := i18n.NewLocalizer(messages().bundle, PageOf(ctx).Language.Tag.String())
	text, err := localizer.Localize(config)
	if err != nil && text == "" {
		return string(id)
	}
	return text
}

// hintOf is the message ID.hint, which need not exist.
func hintOf(ctx context.Context, id Msg) string {
	if messages().ids[language.English][id+".hint"] == "" {
		return ""
	}
	return T(ctx, id+".hint")
}

// Number writes a count with the language's separators.
func Number[N int | int64](ctx context.Context, n N) string {
	return message.NewPrinter(PageOf(ctx).Language.Tag).Sprint(n)
}
