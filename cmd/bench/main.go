// Command bench measures the built Catflap binary beside other gateways, and prints Markdown tables.
//
//	go run -C cmd/bench . [-suite calls,lists] [-rounds 3] [-duration 3s]
package main

import (
	"context"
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
	flag.StringVar(&l.only, "only", "", "run only the scenarios whose name holds this text")
	flag.IntVar(&l.rounds, "rounds", 3, "rounds for each server; the median is shown")
	flag.DurationVar(&l.duration, "duration", 3*time.Second, "length of a round")
	flag.IntVar(&l.connections, "connections", 32, "requests in flight")
	flag.StringVar(&l.binary, "binary", "", "Catflap binary to measure, instead of building one")
	flag.Parse()
	names := strings.Split(*chosen, ",")
	for _, name := range names {
		if suites[name] == nil {
			return fmt.Errorf("there is no suite %q; choose from %s", name, all)
		}
	}
	if l.rounds < 1 || l.connections < 1 || l.duration <= 0 {
		return fmt.Errorf("-rounds, -connections and -duration must be above zero")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer l.close()
	if err := l.open(ctx); err != nil {
		return err
	}
	processor := runtime.GOARCH
	if found, _ := cpu.Info(); len(found) > 0 {
		processor = found[0].ModelName
	}
	fmt.Printf("%s, %d cores, %s, %s. %d connections; median of %d rounds of %s.\n",
		processor, runtime.NumCPU(), runtime.GOOS, runtime.Version(), l.connections, l.rounds, l.duration)
	for _, name := range names {
		fmt.Printf("\n### %s\n\n", name)
		l.headed = false
		if err := suites[name](l); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
