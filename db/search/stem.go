package search

import (
	"hash/maphash"
	"strings"
	"sync/atomic"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

type stemmed struct{ word, root string }

// recentStems keeps one word in each slot. A few thousand words make up most of any text.
var (
	recentStems [1 << 14]atomic.Pointer[stemmed]
	stemSeed    = maphash.MakeSeed()
)

// stem gives the English stem of a word. The rules touch no other script.
func stem(word string) string {
	if len(word) < 3 {
		return word
	}
	slot := &recentStems[maphash.String(stemSeed, word)%uint64(len(recentStems))]
	known := slot.Load()
	if known != nil && known.word == word {
		return known.root
	}
	word = strings.Clone(word) // Or the slot would keep the whole text alive.
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	slot.Store(&stemmed{word, env.Current()})
	return env.Current()
}
