// Command lab holds hiveset's long comparisons with real Hive servers.
//
//	lab accuracy   predictions against what Hive did
//	lab safety     the rows with and without tuning or repair
//	lab verdicts   `hiveset check` against Beeline
//	lab worth      ordinary SQL as written, under the fixed recipe and tuned
//	lab loads      the CPU of eight loads on YARN, tuned and not
//	lab demo       record the snapshot of `hiveset --demo` again
//	lab serve      run a test server until it is interrupted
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
	"github.com/hiveset/hiveset/cmd/lab/internal/demo"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/loads"
	"github.com/hiveset/hiveset/cmd/lab/internal/safety"
	"github.com/hiveset/hiveset/cmd/lab/internal/verdicts"
	"github.com/hiveset/hiveset/cmd/lab/internal/worth"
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

// run is a subcommand, which reads its own flags once they are parsed.
type run func(context.Context, bench.Options) error

var subcommands = map[string]func(*flag.FlagSet, *bench.Options) run{
	"accuracy": accuracyFlags, "safety": safetyFlags, "verdicts": verdictsFlags, "serve": serveFlags,
	"worth": worthFlags, "loads": loadsFlags,
	"demo": func(*flag.FlagSet, *bench.Options) run { return demo.Record },
}

func command(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	if len(args) == 0 || subcommands[args[0]] == nil {
		return errors.New("want accuracy, safety, verdicts, worth, loads, demo or serve; each takes -h")
	}
	options := bench.Options{Stdout: stdout, Stderr: stderr}
	flags := flag.NewFlagSet("lab "+args[0], flag.ContinueOnError)
	flags.SetOutput(stderr)
	subcommand := subcommands[args[0]](flags, &options)
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: choose cases with -jobs or -only", flags.Arg(0))
	}
	return subcommand(ctx, options)
}

func accuracyFlags(flags *flag.FlagSet, options *bench.Options) run {
	s := &accuracy.Survey{Engines: []conf.Engine{conf.MR, conf.Tez}}
	hiveFlag(flags, options, hivetest.Hive4)
	flags.Func("engines", "the `engines` to run on; spark needs -hive 2 (default mr,tez)",
		list(&s.Engines, conf.ParseEngine))
	flags.TextVar(&s.Jobs, "jobs", regexp.MustCompile(""), "only jobs whose name matches this `regexp`")
	flags.StringVar(&s.Save, "save", "", "write a record of each job to `dir`; one that is there gets only a new snapshot")
	flags.StringVar(&s.Replay, "replay", "", "predict from the records in `dir`, with no server")
	flags.BoolVar(&s.YARN, "yarn", false, "run the full-size jobs on YARN, in place of the small ones in local mode")
	flags.BoolVar(&s.S3, "s3", false, "keep the warehouse in an S3 server on loopback; for Hive 4")
	return s.Run
}

func safetyFlags(flags *flag.FlagSet, options *bench.Options) run {
	s := new(safety.Default())
	hiveFlag(flags, options, hivetest.Hive2, hivetest.Hive3, hivetest.Hive4)
	drawFlags(flags, options)
	flags.UintVar(&s.Jobs, "jobs", s.Jobs, "compare `N` jobs in all")
	flags.UintVar(&s.Tables, "tables", s.Tables, "compare `N` tables in all")
	flags.UintVar(&s.Sessions, "sessions", s.Sessions, "compare `N` sessions of several scripts in all")
	flags.UintVar(&s.Trials, "trials", s.Trials, "give each repair `N` stops, and N reruns or writers; 0 takes all")
	flags.BoolVar(&s.Relay, "relay", false, "run each job in Beeline, plain and through hiveset, in place of prepend")
	return s.Run
}

func verdictsFlags(flags *flag.FlagSet, options *bench.Options) run {
	s := &verdicts.Survey{}
	hiveFlag(flags, options, hivetest.Hive4)
	drawFlags(flags, options)
	flags.UintVar(&s.Scripts, "scripts", 300, "compare `N` scripts")
	flags.BoolVar(&s.Limits, "limits", false, "leave out the scripts with a fault in their text, and run the others without Beeline")
	flags.StringVar(&s.Save, "save", "", "keep each script's snapshot and outcome in `DIR`")
	flags.StringVar(&s.Replay, "replay", "", "check against the records in `DIR`, without a server")
	return s.Run
}

func worthFlags(flags *flag.FlagSet, options *bench.Options) run {
	s := &worth.Survey{Engines: []conf.Engine{conf.MR, conf.Tez}}
	hiveFlag(flags, options, hivetest.Hive3, hivetest.Hive4)
	drawFlags(flags, options)
	flags.Func("engines", "the `engines` to run on (default mr,tez)", list(&s.Engines, conf.ParseEngine))
	flags.UintVar(&s.Statements, "statements", worth.DefaultStatements, "compare `N` statements")
	flags.StringVar(&s.Results, "results", "", "keep each run in `dir`, and repeat none that is there")
	flags.BoolVar(&s.Untuned, "untuned", false, "run only as written and under the recipe")
	flags.BoolVar(&s.Print, "print", false, "print the statements, and run nothing")
	return s.Run
}

func loadsFlags(flags *flag.FlagSet, options *bench.Options) run {
	s := &loads.Survey{}
	hiveFlag(flags, options, hivetest.Hive3, hivetest.Hive4)
	flags.StringVar(&s.Dir, "dir", "", "keep the source files and each measurement in `dir`, and go on from what is there")
	flags.TextVar(&s.Jobs, "jobs", regexp.MustCompile(""), "only loads whose name matches this `regexp`")
	flags.UintVar(&s.Runs, "runs", 3, "take the median of `N` runs")
	flags.BoolVar(&s.Sweep, "sweep", false, "also look for the best settings of three loads")
	return s.Run
}

func hiveFlag(flags *flag.FlagSet, options *bench.Options, defaults ...hivetest.Version) {
	options.Versions = defaults
	flags.Func("hive", fmt.Sprint("Hive `versions`, of 1,2,3,4; by default ", defaults),
		list(&options.Versions, hivetest.ParseVersion))
}

// drawFlags are those of the comparisons that draw their cases.
func drawFlags(flags *flag.FlagSet, options *bench.Options) {
	flags.Uint64Var(&options.Seed, "seed", draw.DefaultSeed, "the `number` that decides the cases")
	flags.Func("only", "run only the cases with these `numbers`, as in 3,17", list(&options.Only, parseNumber))
}

func parseNumber(text string) (int, error) {
	number, err := strconv.ParseUint(text, 10, 31)
	return int(number), err
}

// list parses a flag whose values stand between commas, and takes each once.
func list[T comparable](values *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		*values = nil
		for word := range strings.SplitSeq(text, ",") {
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
