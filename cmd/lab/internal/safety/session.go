package safety

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// storeVersion is the one whose server can reach S3.
var storeVersion = hivetest.Hive4

// session is scripts that one Beeline runs in turn.
type session struct {
	// start holds the settings that it begins with, of which hiveset is told.
	start   []string
	onStore bool
	parts   []part
}

// part is one script, and what hiveset does for it.
type part struct {
	step step
	use  use
	// ending follows the script's job, in the place of its terminator.
	ending string
	goals  []string
}

// use is a way to tune a script.
type use struct {
	name string
	// command is hiveset's arguments, which may name the {script}, its {source} and its {target}.
	command string
	// merges is true for a block that turns a merge on for the rest of the session.
	merges bool
	// variable is true where the script is tuned for a plain table, and run for another.
	variable bool
}

func (u use) suggests() bool { return strings.HasPrefix(u.command, "suggest") }

var (
	asWritten = use{name: "as written"}
	prepended = use{name: "prepended", command: "prepend {script}"}
	forOther  = use{name: "prepended for another target", command: "prepend {script}", variable: true}
	uses      = []use{
		prepended, prepended, prepended, forOther,
		{name: "after suggest -f for another target", command: "suggest -f {script}", variable: true},
		{name: "after suggest --files", command: "suggest --files 6 --bytes 60kB"},
		{name: "after suggest TABLE", command: "suggest {source}"},
		{name: "after suggest --files --merge", command: "suggest --files 6 --bytes 60kB --merge", merges: true},
		{name: "after suggest TABLE --merge", command: "suggest {source} --merge", merges: true},
		{name: "after suggest --into", command: "suggest {source} --into {target}", merges: true},
		{name: "after suggest -f", command: "suggest -f {script}", merges: true},
	}
	endings = []string{
		";\n", ";", "", "\n", "; -- done", " -- done\n", ";\nSET hive.merge.smallfiles.avgsize=20000000;\n", ";\nSHOW TABLES 'none';\n",
	}
)

// drawSession takes the uses in turn for the first script, and ends with one that is not tuned, and so shows what
// has reached it. Targets are of any form, until a block merges on the word that they are plain.
func drawSession(c caseID) session {
	r, turn := c.dice(), (c.number-firstSession)/len(allVersions)
	s := session{onStore: c.version() == storeVersion && turn%3 != 2}
	drawn := []use{deal(c, uses, turn), draw.Pick(r, uses...), asWritten}
	if r.OneIn(2) {
		drawn = slices.Delete(drawn, 1, 2)
	}
	// Hive 4's merge for mappers is on by default, and loses rows on S3 with no help from hiveset.
	s.start = []string{noMerge, "hive.execution.engine=" + r.OneOf("mr", "mr", "tez")}
	if s.onStore {
		s.start[1] = "hive.execution.engine=mr"
	}
	// A suggestion combines splits for the whole session, on the word that it reads the table named.
	if !slices.ContainsFunc(drawn, use.suggests) && r.OneIn(2) {
		s.start = append(s.start, hiveInputFormat)
	}
	plainOnly := false
	for _, u := range drawn {
		plainOnly = plainOnly || u.merges
		p := part{step: drawSessionStep(r, c.version(), u, plainOnly), use: u, ending: draw.Pick(r, endings...)}
		if u == asWritten && s.onStore && r.IntN(3) > 0 {
			p.step.destination = draw.Pick(r, draw.Named(destinations, "create-as"), draw.Named(destinations, "dynamic-partitions"))
		}
		if u == prepended {
			p.goals = draw.Pick(r, nil, []string{fullFlag}, []string{"--target-mappers=2"}, []string{"--target-file-size=4kB"})
		}
		p.step = p.step.runnable()
		s.parts = append(s.parts, p)
	}
	return s
}

// drawSessionStep mostly shuffles, so that several tasks leave files for a merge to spoil.
func drawSessionStep(r draw.Dice, version hivetest.Version, u use, plainOnly bool) step {
	s := step{
		source: draw.Pick(r, plainText, draw.Named(sourceForms, "orc")), columns: plainColumns,
		shape:       draw.Pick(r, shuffledCopy, shuffledCopy, shuffledCopy, plainCopy, draw.Named(shapes, "integer-sums")),
		destination: pickOrdinary(r, destinations),
		target:      draw.Pick(r, plainText, draw.Named(targetForms, "orc"), draw.Named(targetForms, "parquet")),
	}
	switch {
	case plainOnly && version == hivetest.Hive2 && s.target.Name == "parquet":
		s.target = plainText
	case plainOnly:
	case u == prepended && r.IntN(3) > 0: // It is to get a block that could leak.
	default:
		s.target = draw.Pick(r, draw.Pick(r, targetForms...), draw.Pick(r, hazards(targetForms)...),
			draw.Named(targetForms, "opencsv"), draw.Named(targetForms, "header"))
		s.columns = punctuationColumns
	}
	if (u.variable || strings.Contains(u.command, "{target}")) && s.destination.Setup == "" {
		s.destination = wholeTable
	}
	return s
}

func tableOf(part int) string { return fmt.Sprint("target", part) }
func decoyOf(part int) string { return fmt.Sprint("decoy", part) }

// render returns a part's share of the set-up, its script, and the tables that it fills.
func (p part) render(at int) (setup, script string, targets []target) {
	setup, script, targets = p.step.render(tableOf(at))
	if p.use.variable {
		plain := p.step
		plain.target = plainText
		decoy, _, _ := plain.render(decoyOf(at))
		_, script, _ = p.step.render("${" + tableOf(at) + "}")
		setup += decoy
	}
	return setup, "SET " + fixedReducers + ";\n" + strings.TrimSuffix(script, ";\n") + p.ending, targets
}

func fileOf(part int) string { return fmt.Sprintf("part%d.hql", part) }

// render returns a job that runs the file of each part, what those hold as written, and the tables that they fill.
// Unless a suggestion is to last, the job ends by printing the settings that the parts leave.
func (s session) render(version hivetest.Version) (drawn draw.Job, scripts []string, targets []target) {
	var location, setup string
	if s.onStore {
		location = " LOCATION 's3a://" + hivetest.Bucket + "/{database}'"
	}
	drawn.Script = bench.Sets(s.start...)
	for i, p := range s.parts {
		partSetup, script, filled := p.render(i)
		for _, t := range filled {
			t.countOnly = strings.Contains(p.step.target.Clause(), hive.HeaderLines)
			targets = append(targets, t)
		}
		setup, scripts = setup+partSetup, append(scripts, script)
		drawn.Sources = append(drawn.Sources, p.step.store().source(version))
		// Beeline looks here for the terminator that a file's last statement lacks.
		drawn.Script += fmt.Sprintf("SET hivevar:%s=%[1]s;\n!run %s\n;\n", tableOf(i), fileOf(i))
	}
	lasts := slices.ContainsFunc(s.parts, func(p part) bool { return p.use.suggests() })
	for _, key := range conf.Tunable {
		// Tez's keys are undefined until they are set, and the guard for S3 is meant to stay.
		if !lasts && key != conf.StoreShortcut && !strings.HasPrefix(key.Name, "tez.") {
			drawn.Script += bench.Sets(key.Name)
		}
	}
	drawn.Tables = draw.InNewDatabase(location, setup)
	return drawn, scripts, targets
}

func (s session) String() string {
	var parts []string
	for _, p := range s.parts {
		parts = append(parts, fmt.Sprintf("%s to %s (%s) %s %v", p.step.shape.Name, p.step.target.Name, p.step.destination.Name, p.use.name, p.goals))
	}
	return fmt.Sprintf("%s, under %v, on S3: %t", strings.Join(parts, ", then "), s.start, s.onStore)
}
