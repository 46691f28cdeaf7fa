// Command bench measures the built Catflap binary beside other gateways, and prints Markdown tables.
//
//	go run -C cmd/bench . [-suite calls,lists] [-write ../../docs/performance.md]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
)

// suites and roles are filled by each file's init, so that a new one is one new file.
var (
	suites = map[string]func(*lab) error{}
	// roles are the servers that this program becomes when it starts a copy of itself.
	roles = map[string]func(address string, args []string) error{}
)

func main() {
	log.SetFlags(0)
	var err error
	if len(os.Args) > 2 && roles[os.Args[1]] != nil {
		err = roles[os.Args[1]](os.Args[2], os.Args[3:])
	} else {
		err = run()
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	l := new(lab)
	all := strings.Join(slices.Sorted(maps.Keys(suites)), ",")
	chosen := flag.String("suite", all, "suites to run, separated by commas")
	page := flag.String("write", "", "Markdown page in which to replace the figures of the suites that are run")
	flag.StringVar(&l.only, "only", "", "run only the scenarios whose name holds this text")
	flag.IntVar(&l.rounds, "rounds", 3, "rounds for each server; the median is shown")
	flag.DurationVar(&l.duration, "duration", time.Second, "length of a round")
	flag.IntVar(&l.connections, "connections", 32, "requests in flight")
	flag.StringVar(&l.binary, "binary", "", "Catflap binary to measure, instead of building one")
	flag.Parse()
	names := strings.Split(*chosen, ",")
	for _, name := range names {
		if suites[name] == nil {
			return fmt.Errorf("there is no suite %q; choose from %s", name, all)
		}
	}
	if l.rounds < 1 || l.connections < 1 || l.duration <= 0 || *databaseMB < 10 {
		return errors.New("-rounds, -connections and -duration must be above zero, and -database-mb at least 10")
	}
	if *page != "" {
		if l.only != "" {
			return errors.New("-write replaces whole tables, so it cannot be used with -only")
		}
		var err error
		l.sections, err = sectionsOf(*page)
		if err != nil {
			return err
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer l.close()
	if err := l.open(ctx); err != nil {
		return err
	}
	fmt.Println(hardware())
	var failures error
	for _, name := range names {
		// One suite's failure does not cost the figures of the others.
		if err := l.runSuite(name, *page); err != nil {
			fmt.Println("Failed:", err)
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return failures
}

func (l *lab) runSuite(name, page string) error {
	defer l.stopAfter(len(l.running))
	fmt.Printf("\n### %s\n\n", name)
	l.results = results{}
	start := time.Now()
	if err := suites[name](l); err != nil || l.table.Len() == 0 {
		return err
	}
	l.printf("\n`-suite %s -rounds %d -duration %s -connections %d` took %.0f s on %d cores of %s.\n",
		name, l.rounds, l.duration, l.connections, time.Since(start).Seconds(), runtime.NumCPU(), processor())
	if !slices.Contains(l.sections, name) {
		return nil
	}
	return l.write(page, name)
}

func processor() string {
	found, _ := cpu.Info()
	if len(found) > 0 {
		return found[0].ModelName
	}
	return runtime.GOARCH
}

func hardware() string {
	return fmt.Sprintf("%s, %d cores, %s/%s, %s.", processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH,
		runtime.Version())
}
