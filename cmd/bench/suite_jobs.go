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
		jobs := []job{
			{"Start-up, which compiles every server", linear, l.rounds, l.startUp},
			{"Change and publish a server of 100 tools", flat, l.rounds, l.publish},
			{"`catflap call web_get_session`", flat, 3 * l.rounds, l.callOnce},
			{"`catflap call` to add and delete, erasing at exit", linear, l.rounds, l.addAndDelete},
			{"`catflap backup`", linear, l.rounds, l.backUp},
			{"`catflap restore`", linear, l.rounds, l.restore},
		}
		if *minioProgram != "" {
			bucket, err := l.startBucket()
			if err != nil {
				return err
			}
			jobs = append(jobs, job{"`catflap backup` to S3", linear, l.rounds, bucket.backUp})
		}
		return l.compareJobs(*databaseMB, l.bulkData, jobs...)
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
	p := newHTTPClient(s.address, keyedPath)
	used, err := s.during(func() (err error) {
		for i := 0; i < publishes && err == nil; i++ {
			err = l.editRoute(p, "s0", i)
			if err == nil {
				_, err = p.callBuiltin("registry_publish_server", `{"confirm":true,"server":"s0"}`)
			}
		}
		return err
	})
	used.p50 /= publishes
	used.cpuMicros /= publishes
	return used, err
}

// editRoute changes one tool in a server's draft.
func (l *lab) editRoute(p *httpClient, server string, edit int) error {
	_, err := p.callBuiltin("registry_set_server_tool", fmt.Sprintf(
		`{"confirm":true,"server":%q,"toolName":%q,"routeRule":{"url":"http://%s/small?edit=%d"}}`,
		server, toolName(99), l.api, edit))
	return err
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
