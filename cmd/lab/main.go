// Command lab holds hiveset's long comparisons with real Hive servers.
//
//	lab accuracy   predictions against what Hive did
//	lab safety     the rows with and without tuning or repair
//	lab verdicts   `hiveset check` against Beeline
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/hiveset/hiveset/cmd/lab/internal/accuracy"
	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/safety"
	"github.com/hiveset/hiveset/cmd/lab/internal/verdicts"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

// survey is a comparison, with the flags that only it takes.
type survey interface {
	Run(context.Context, bench.Options) error
}

var surveys = map[string]func(*flag.FlagSet, *bench.Options) survey{
	"accuracy": accuracyFlags, "safety": safetyFlags, "verdicts": verdictsFlags,
}

func command(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	if len(args) == 0 || surveys[args[0]] == nil {
		return errors.New("want a comparison: accuracy, safety or verdicts; each takes -h")
	}
	options := bench.Options{Stdout: stdout, Stderr: stderr}
	flags := flag.NewFlagSet("lab "+args[0], flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Func("hive", "Hive `versions`, of 1,2,3,4 (default 4; 2,3,4 for safety, and all with -replay)",
		list(&options.Versions, hivetest.ParseVersion))
	s := surveys[args[0]](flags, &options)
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: choose cases with -jobs or -only", flags.Arg(0))
	}
	return s.Run(ctx, options)
}

func accuracyFlags(flags *flag.FlagSet, _ *bench.Options) survey {
	s := &accuracy.Survey{Engines: []conf.Engine{conf.MR, conf.Tez}, Sets: accuracy.ComparedSets}
	flags.Func("engines", "the `engines` to run on; spark needs -hive 2 (default mr,tez)",
		list(&s.Engines, conf.ParseEngine))
	flags.Func("settings", "the `sets` to run under, or none to renew only the snapshots (default defaults,recipe,ours)",
		list(&s.Sets, accuracy.ParseSet))
	flags.TextVar(&s.Jobs, "jobs", regexp.MustCompile(""), "only jobs whose name matches this `regexp`")
	flags.StringVar(&s.Save, "save", "", "write a record of each job to `dir`, keeping its runs under other settings")
	flags.StringVar(&s.Replay, "replay", "", "predict from the records in `dir`, with no server")
	flags.BoolVar(&s.YARN, "yarn", false, "run the full-size jobs on YARN, in place of the small ones in local mode")
	flags.BoolVar(&s.S3, "s3", false, "keep the warehouse in an S3 server on loopback; for Hive 4")
	flags.StringVar(&s.Server, "server", "", "with -yarn, use and keep the tables of the hivetest/serve in `dir`")
	flags.BoolVar(&s.Probe, "probe", false, "give hiveset --probe even where it has a count of partitions")
	flags.BoolVar(&s.MissesOnly, "misses", false, "leave out the tables that list every job")
	return s
}

func safetyFlags(flags *flag.FlagSet, options *bench.Options) survey {
	s := new(safety.Default())
	drawFlags(flags, options)
	flags.UintVar(&s.Jobs, "jobs", s.Jobs, "compare `N` jobs in all")
	flags.UintVar(&s.Tables, "tables", s.Tables, "compare `N` tables in all")
	flags.UintVar(&s.Sessions, "sessions", s.Sessions, "compare `N` sessions of several scripts in all")
	flags.UintVar(&s.Trials, "trials", s.Trials, "give each repair `N` stops, and N reruns or writers; 0 takes all")
	flags.BoolVar(&s.Relay, "relay", false, "run each job in Beeline, plain and through hiveset, in place of prepend")
	return s
}

func verdictsFlags(flags *flag.FlagSet, options *bench.Options) survey {
	s := &verdicts.Survey{}
	drawFlags(flags, options)
	flags.UintVar(&s.Scripts, "scripts", 300, "compare `N` scripts")
	flags.StringVar(&s.Outcomes, "outcomes", "", "take Beeline's outcomes from `file`, and append those that it lacks")
	flags.BoolVar(&s.BeelineOnly, "beeline-only", false, "run no check")
	return s
}

// drawFlags are those of the comparisons that draw their cases.
func drawFlags(flags *flag.FlagSet, options *bench.Options) {
	flags.Uint64Var(&options.Seed, "seed", draw.DefaultSeed, "the `number` that decides the cases")
	flags.Func("only", "run only the cases with these `numbers`, as in 3,17", list(&options.Only, parseNumber))
	flags.StringVar(&options.Hiveset, "hiveset", "", "test the binary at `path` (default: build it)")
}

func parseNumber(text string) (int, error) {
	number, err := strconv.ParseUint(text, 10, 31)
	return int(number), err
}

// list parses a flag whose values stand between commas, and takes each once.
func list[T comparable](values *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		*values = nil
		for _, word := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
			value, err := parse(word)
			if err != nil {
				return err
			}
			if !slices.Contains(*values, value) {
				*values = append(*values, value)
			}
		}
		return nil
	}
}
