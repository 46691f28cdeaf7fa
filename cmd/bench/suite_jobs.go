package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// publishes is how many are timed together.
const publishes = 20

// What an operator waits for, on the large database and on a tenth of it.
func init() {
	suites["jobs"] = func(l *lab) error {
		small, err := l.bulkData(*databaseMB / 10)
		if err != nil {
			return err
		}
		large, err := l.bulkData(*databaseMB)
		if err != nil {
			return err
		}
		for _, job := range []struct {
			name   string
			goal   float64
			rounds int
			run    func(data string) (sample, error)
		}{
			{"Start-up, which compiles every server", linear, l.rounds, l.startUp},
			{"Change and publish a server of 100 tools", flat, l.rounds, l.publish},
			{"`catflap call web_get_session`", flat, 3 * l.rounds, l.callOnce},
			{"`catflap call` to add and delete, erasing at exit", linear, l.rounds, l.addAndDelete},
			{"`catflap backup`", linear, l.rounds, l.backUp},
			{"`catflap restore`", linear, l.rounds, l.restore},
		} {
			if !strings.Contains(job.name, l.only) {
				continue
			}
			var samples [2][]sample
			for range job.rounds {
				for i, data := range []string{small, large} {
					s, err := job.run(data)
					if err != nil {
						return fmt.Errorf("%s: %w", job.name, err)
					}
					samples[i] = append(samples[i], s)
				}
			}
			l.reportJob(job.name, job.goal, [2]sample{medians(samples[0]), medians(samples[1])})
		}
		return nil
	}
}

// serveAnswering starts Catflap and waits for its first answer, which comes later than its port opens.
func (l *lab) serveAnswering(data string) (server, error) {
	s, err := l.serveCatflap(data)
	if err == nil {
		_, err = newHTTPClient(s.address, keyedPath).post(nil, []byte(initialize))
	}
	return s, err
}

func (l *lab) startUp(data string) (sample, error) {
	defer l.stopAfter(len(l.running))
	start := time.Now()
	s, err := l.serveAnswering(data)
	if err != nil {
		return sample{}, err
	}
	used, err := s.used()
	used.p50 = millisSince(start)
	return used, err
}

func (l *lab) publish(data string) (sample, error) {
	defer l.stopAfter(len(l.running))
	s, err := l.serveAnswering(data)
	if err != nil {
		return sample{}, err
	}
	before, err := s.used()
	p := newHTTPClient(s.address, keyedPath)
	start := time.Now()
	for i := 0; i < publishes && err == nil; i++ {
		_, err = p.callBuiltin("registry_set_server_tool", fmt.Sprintf(
			`{"confirm":true,"server":"s0","toolName":%q,"routeRule":{"url":"http://%s/small?edit=%d"}}`, toolName(99),
			l.api, i))
		if err == nil {
			_, err = p.callBuiltin("registry_publish_server", `{"confirm":true,"server":"s0"}`)
		}
	}
	if err != nil {
		return sample{}, err
	}
	after, err := s.used()
	return sample{
		p50: millisSince(start) / publishes, cpuMicros: (after.cpuMicros - before.cpuMicros) / publishes,
		megabytes: after.megabytes,
	}, err
}

func (l *lab) callOnce(data string) (sample, error) {
	s, output, err := l.runJob("call", "--data", data, "web_get_session", `{"session_id":"s1"}`)
	if err == nil && !strings.Contains(output, `"messages"`) {
		err = fmt.Errorf("wrong output: %.400s", output)
	}
	return s, err
}

func (l *lab) addAndDelete(data string) (sample, error) {
	s, output, err := l.runJob("call", "--data", data, "web_add_memory", `{"title":"t","content":"to be erased"}`)
	if err != nil {
		return s, err
	}
	var added struct {
		ID string `json:"memory_id"`
	}
	if err := json.Unmarshal([]byte(output), &added); err != nil {
		return s, fmt.Errorf("wrong output: %.400s", output)
	}
	s, _, err = l.runJob("call", "--data", data, "web_delete_memory", fmt.Sprintf(`{"memory_id":%q}`, added.ID))
	return s, err
}

func backupOf(data string) string { return data + ".backup" }

func (l *lab) backUp(data string) (sample, error) {
	s, _, err := l.runJob("backup", "--data", data, backupOf(data))
	return s, err
}

// restore restores into an empty folder, as on a new machine, and checks that the data is there.
func (l *lab) restore(data string) (s sample, err error) {
	if _, missing := os.Stat(backupOf(data)); missing != nil {
		if _, err := l.backUp(data); err != nil {
			return s, err
		}
	}
	restored := filepath.Join(l.dir, "restored")
	defer os.RemoveAll(restored)
	s, _, err = l.runJob("restore", "--data", restored, backupOf(data))
	if err == nil {
		_, err = l.callOnce(restored)
	}
	return s, err
}
