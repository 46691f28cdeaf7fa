package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// The commands for a configuration file of 10,000 tools, beside a tenth as many.
func init() {
	suites["config"] = func(l *lab) error {
		// The file that was applied is beside the data.
		file := func(data string) string { return filepath.Join(data, "..", configurationFile) }
		printing := func(name, want string, args func(data string) []string) job {
			return job{name, linear, l.rounds, func(data string) (sample, error) {
				s, output, err := l.runJob(args(data)...)
				if err == nil && !strings.Contains(output, want) {
					err = fmt.Errorf("wrong output: %.400s", output)
				}
				return s, err
			}}
		}
		return l.compareJobs(10_000, l.specData,
			printing("`catflap validate`", "is valid", func(data string) []string {
				return []string{"validate", file(data)}
			}),
			printing("`catflap apply --dry-run`, nothing changed", "unchanged", func(data string) []string {
				return []string{"apply", "--dry-run", "--data", data, file(data)}
			}),
			printing("`catflap export`", toolName(999), func(data string) []string {
				return []string{"export", "--data", data}
			}))
	}
}
