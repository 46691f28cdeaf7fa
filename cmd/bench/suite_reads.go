package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

var memoryCount = flag.Int("memories", 200_000, "memories in the data of the reads suite")

const (
	floodKey = "bench-key-that-floods-the-server"
	// commonWord is in every memory, and rareWord in one of a thousand.
	commonWord = "harbour"
	rareWord   = "lighthouse"
)

// The reads suite sets searches with a filter beside those without, and one key's reads beside another's flood.
func init() {
	suites["reads"] = func(l *lab) error {
		for _, count := range []int{*memoryCount / 10, *memoryCount} {
			s, err := l.serveMemories(count)
			if err != nil {
				return err
			}
			for _, word := range []string{commonWord, rareWord} {
				if err := l.compareFilters(s, count, word); err != nil {
					return err
				}
			}
			if count == *memoryCount {
				return l.compareFlood(s)
			}
		}
		return nil
	}
}

// serveMemories adds memories through their tool, so that they are indexed. Nearly all are long ones of one
// character, so that a filter admits either most of them or hardly any.
func (l *lab) serveMemories(count int) (server, error) {
	data, err := l.lastingData(fmt.Appendf(nil, `{"servers":[{"uniqueKey":%q,"tools":[{"builtin":"web_*"}],"keys":[
		{"name":"full","secret":%q,"scopes":["admin"]},{"name":"flood","secret":%q,"scopes":["web.read"]}]}]}`,
		serverKey, fullKey, floodKey))
	if err != nil {
		return server{}, err
	}
	s, err := l.serveCatflap(data)
	if err != nil {
		return s, err
	}
	const writers = 64
	failures := make([]error, writers)
	var adding sync.WaitGroup
	for writer := range writers {
		adding.Go(func() {
			client := newHTTPClient(s.address, keyedPath)
			chatter := newChatter(writer)
			for i := writer; i < count && failures[writer] == nil; i += writers {
				_, failures[writer] = client.callBuiltin("web_add_memory", memoryArguments(i, chatter(8)))
			}
		})
	}
	adding.Wait()
	return s, errors.Join(failures...)
}

func memoryArguments(i int, text string) string {
	const few = 40
	labels := `"character_name":"Mimi"`
	switch {
	case i < few/2:
		labels = `"target_id":"lin","mem_type":"short","character_name":"Tom"`
	case i < few:
		labels = `"character_name":""`
	}
	if i < few || i%1000 == 0 {
		text += " " + rareWord
	}
	return fmt.Sprintf(`{"confirm":true,"max_similar":0,"title":"Note","content":"%s %s",%s}`,
		commonWord, text, labels)
}

// calling calls a tool whose result must have something in a list.
func calling(s server, tool, arguments, list string) contender {
	return contender{name: tool + " " + arguments, server: s, connect: func() (exchange, error) {
		client := newHTTPClient(s.address, keyedPath)
		return func() error {
			result, err := client.callBuiltin(tool, arguments)
			if err == nil && result.Get(list+".#").Int() == 0 {
				return fmt.Errorf("%s is empty", list)
			}
			return err
		}, nil
	}}
}

func (l *lab) compareFilters(s server, count int, word string) error {
	brief := pace{rounds: l.rounds, duration: l.duration / 4, connections: 1}
	for _, work := range []struct {
		tool, text, list string
		// The first of filters leaves out the least.
		filters []string
	}{
		{"web_search_memories", "query", "results", []string{
			`"include_expired":true`, `"character_name":"Tom"`, `"mem_type":"short"`, `"target_id":"lin"`,
			`"character_name":"Mimi","mem_type":"long"`,
		}},
		{"web_build_context", "message", "pieces", []string{`"target_id":""`, `"target_id":"lin"`}},
	} {
		var contenders []contender
		for _, filter := range work.filters {
			arguments := fmt.Sprintf(`{%q:%q,%s}`, work.text, word, filter)
			contenders = append(contenders, calling(s, work.tool, arguments, work.list))
		}
		loads, err := brief.measure(l.ctx, contenders)
		if err != nil {
			return err
		}
		without := medians(loads[0].samples).p50
		for _, filtered := range loads[1:] {
			with := medians(filtered.samples).p50
			l.row("Work | >Memories | >p50 ms | >Without a filter | >Ratio | Goal",
				"`%s` | %d | %.2f | %.2f | %.2f× | %s",
				filtered.name, count, with, without, with/without, atMost(with/without, 2))
		}
	}
	return nil
}

// compareFlood times one key's short list while another key makes ordinary calls, and while it floods.
func (l *lab) compareFlood(s server) error {
	const call = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`
	ordinary := fmt.Sprintf(call, 0, "web_list_memories", `{"limit":1}`)
	flood := "[" + joinEach(88, ",", func(i int) string {
		return fmt.Sprintf(call, i, "web_build_context", `{"message":"`+commonWord+`"}`)
	}) + "]"
	usual, err := l.p99Beside(s, ordinary, l.connections)
	if err != nil {
		return err
	}
	flooded, err := l.p99Beside(s, flood, 4)
	if err != nil {
		return err
	}
	l.row("Work | >p99 ms, beside ordinary calls | >p99 ms, beside the flood | >Ratio | Goal",
		"A short list, while another key sends batches of 88 contexts | %.2f | %.2f | %.2f× | %s",
		usual, flooded, flooded/usual, atMost(flooded/usual, 5))
	return nil
}

// p99Beside is the p99 of a short list while another key repeats a message on some connections.
func (l *lab) p99Beside(s server, message string, connections int) (float64, error) {
	other := new(load)
	for range connections {
		client := newHTTPClient(s.address, strings.Replace(keyedPath, fullKey, floodKey, 1))
		other.exchanges = append(other.exchanges, func() error {
			reply, err := client.post(nil, []byte(message))
			for _, answer := range gjson.ParseBytes(reply).Array() {
				if !gjson.Get(answer.Get("result.content.0.text").Str, "ok").Bool() {
					return fmt.Errorf("wrong reply: %.400s", answer.Raw)
				}
			}
			return err
		})
	}
	stop := make(chan struct{})
	ended := make(chan error)
	go func() {
		_, err := other.drive(stop)
		ended <- err
	}()
	list := calling(s, "web_list_memories", `{"limit":1}`, "memories")
	loads, err := pace{l.rounds, l.duration, 1}.measure(l.ctx, []contender{list})
	close(stop)
	otherErr := <-ended
	if err := cmp.Or(err, otherErr); err != nil {
		return 0, err
	}
	return medians(loads[0].samples).p99, nil
}
