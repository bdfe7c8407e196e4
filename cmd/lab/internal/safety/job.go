package safety

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/same"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// job is a script, and the goals that it is tuned for.
// Its text may name the {database}, the {warehouse}, and a {quarter} of the last source's bytes.
type job struct {
	steps    []step
	engine   string
	settings []string
	goals    []string
}

// step is one statement of a job.
type step struct {
	source      form
	oneFile     bool
	columns     columnSet
	shape       shape
	destination destination
	target      form
}

const (
	hiveInputFormat = "hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat"
	fixedReducers   = "mapred.reduce.tasks=3"
	noMerge         = "hive.merge.mapfiles=false"
	fullFlag        = "--full"
)

var smallSplits = []string{"mapred.max.split.size={quarter}", "tez.grouping.min-size=1", "tez.grouping.max-size={quarter}"}

// drawJob makes every other job ordinary. The rest take the hazards in turn, and mostly one
// at a time: with two, the guard against one would hide the lack of a guard against the other.
func drawJob(c caseID) job {
	r := c.dice()
	last := ordinaryStep(r)
	j := job{engine: r.OneOf("mr", "tez")}
	if c.ordinal()%2 == 1 {
		if r.OneIn(5) {
			draw.Pick(r, twists(r)...)(&last)
		}
		deal(c, twists(r), c.ordinal()/2)(&last)
	}
	if r.OneIn(5) {
		first := ordinaryStep(r)
		j.steps = append(j.steps, first.runnable())
	}
	j.steps = append(j.steps, last.runnable())

	// Tuning is drawn to have work to do: to cut a file that is read whole, or to gather what several tasks write.
	if last.oneFile {
		j.goals = draw.Pick(r, []string{"--target-mappers=4"}, []string{"--target-mappers=7"}, []string{"--max-split-size={quarter}"})
		j.settings = draw.Pick(r, nil, []string{hiveInputFormat}, []string{fixedReducers})
	} else {
		j.goals = draw.Pick(r, nil, nil, []string{"--target-mappers=2"}, []string{"--target-mappers=6"})
		j.settings = slices.Concat(
			draw.Pick(r, smallSplits, smallSplits, append([]string{hiveInputFormat}, smallSplits...), []string{hiveInputFormat}),
			draw.Pick(r, []string{fixedReducers, noMerge}, []string{fixedReducers}, []string{noMerge}))
	}
	if last.shape.NeedsCombine {
		j.engine = "mr"
		j.settings = slices.DeleteFunc(slices.Clone(j.settings), func(setting string) bool { return setting == hiveInputFormat })
	}
	if r.OneIn(2) {
		j.settings = append(j.settings, "hive.auto.convert.join=false")
	}
	for _, goal := range []string{r.OneOf("--target-file-size=4kB", "--target-file-size=16kB"), fullFlag, "--override", "--rewrite"} {
		if r.OneIn(3) {
			j.goals = append(j.goals, goal)
		}
	}
	return j
}

func ordinaryStep(r draw.Dice) step {
	return step{
		source: pickOrdinary(r, sourceForms), oneFile: r.OneIn(4), columns: pickOrdinary(r, columnSets),
		shape: pickOrdinary(r, shapes), destination: pickOrdinary(r, destinations), target: pickOrdinary(r, targetForms),
	}
}

// twists returns, for each hazard, a change that brings it into a step along with what lets it do harm.
func twists(r draw.Dice) (all []func(*step)) {
	for _, source := range hazards(sourceForms) {
		for _, oneFile := range []bool{false, true} {
			all = append(all, func(s *step) { s.source, s.oneFile = source, oneFile })
		}
	}
	for _, target := range hazards(targetForms) {
		all = append(all, func(s *step) {
			s.target, s.oneFile, s.shape = target, false, draw.Pick(r, plainCopy, shuffledCopy)
			s.columns = draw.Pick(r, punctuationColumns, punctuationColumns, draw.Pick(r, hazards(columnSets)...))
		})
	}
	for _, columns := range hazards(columnSets) {
		all = append(all, func(s *step) { s.columns, s.shape = columns, draw.Pick(r, plainCopy, shuffledCopy) })
	}
	for _, query := range hazards(shapes) {
		all = append(all, func(s *step) {
			s.shape, s.oneFile = query, !query.Sorted && r.OneIn(2)
			// A tiny file in another form is one block, which no split size can cut.
			if s.oneFile && !s.source.Hazard {
				s.source = plainText
			}
		})
	}
	for _, place := range hazards(destinations) {
		all = append(all, func(s *step) {
			s.destination, s.target = place, plainText
			if s.shape.MultiInsert {
				s.shape = plainCopy
			}
		})
	}
	return all
}

// runnable replaces the choices that Hive refuses together.
func (s step) runnable() step {
	if !s.destination.AnyForm && (s.target.Hazard || s.shape.MultiInsert) {
		s.destination = wholeTable
	}
	if s.destination.Hazard {
		s.target = plainText
	}
	if s.target.StringsOnly && s.columns.needsTypes {
		s.columns = plainColumns
	}
	return s
}

// store returns the step's source. It has every column that its form can hold, so that many jobs can share it.
func (s step) store() store {
	table := store{name: "sources." + strings.ReplaceAll(s.source.Name, "-", "_"), form: s.source, files: 6, rows: 72}
	table.direct = s.source.Text != nil && s.source.Name != plainText.Name
	if s.source.Partitioned {
		table.partitions, table.files, table.rows = []string{"'a'", "'b c'"}, 3, 36
	}
	if s.oneFile {
		table.name, table.files, table.rows = table.name+"_whole", 1, table.rows*3
	} else {
		table.name += "_parts"
	}
	for _, set := range columnSets {
		if s.source.holds(set) {
			table.columns = append(table.columns, set.columns...)
		}
	}
	return table
}

// query returns the step's SELECT, which computes the columns that the source lacks.
func (s step) query() string {
	var list string
	for _, c := range s.columns.columns {
		value := c.Clause()
		if s.source.holds(s.columns) {
			value = c.Name
		}
		list += ", " + value + " AS " + c.Name
		if s.destination == client {
			list += fmt.Sprintf(", %s IS NULL AS no_%s", value, c.Name)
		}
	}
	return strings.NewReplacer("{columns}", list, "{source}", s.store().readAs()).Replace(s.shape.Clause())
}

// render returns the step's part of the set-up and of the script, and the tables that it fills.
func (s step) render(table string) (setup, script string, targets []target) {
	columns := s.columns.columns
	if s.shape.OwnType != "" {
		columns = []column{{trait: trait{Card: draw.Card{Name: "v"}}, Type: s.shape.OwnType}}
	}
	fill := strings.NewReplacer("{table}", table, "{form}", s.target.Clause(), "{directory}", "{warehouse}/{database}_"+table,
		"{columns}", declare(columns, ""), "{strings}", declare(columns, "STRING"), "{query}", s.query()).Replace
	setup, script = fill(s.destination.Setup), s.target.compression()+fill(s.destination.Script)
	if s.destination != client {
		targets = []target{{table: table, sorted: s.shape.Sorted || s.target.Sorted}}
	}
	if s.shape.MultiInsert {
		other := table + "_other"
		setup += "CREATE TABLE " + other + " (id INT, n BIGINT);\n"
		script = strings.Replace(strings.TrimSuffix(script, ";\n"), "INSERT ", "FROM "+s.store().readAs()+"\nINSERT ", 1) +
			"\nINSERT OVERWRITE TABLE " + other + " SELECT k, count(*) GROUP BY k;\n"
		targets = append(targets, target{table: other})
	}
	return setup, script, targets
}

// render returns the job, and the tables that it fills.
func (j job) render(version hivetest.Version) (drawn draw.Job, targets []target) {
	setup, script := "", bench.Sets("hive.execution.engine="+j.engine)+bench.Sets(j.settings...)
	for i, s := range j.steps {
		stepSetup, stepScript, stepTargets := s.render(fmt.Sprint("target", i))
		if i == len(j.steps)-1 && len(stepTargets) > 0 {
			stepTargets[0].open = j.open()
		}
		setup, script, targets = setup+stepSetup, script+stepScript, append(targets, stepTargets...)
		drawn.Sources = append(drawn.Sources, s.store().source(version))
	}
	drawn.Tables, drawn.Script = draw.InNewDatabase("", setup), script
	return drawn, targets
}

// open returns what the last step leaves open. An order is not, where one task reads the source as written.
func (j job) open() same.Open {
	last := j.last()
	if last.oneFile && !last.source.Partitioned && !slices.Contains(j.settings, hiveInputFormat) {
		return same.Open{Rounded: last.shape.Open.Rounded}
	}
	return last.shape.Open
}

func (j job) last() step { return j.steps[len(j.steps)-1] }

func (j job) String() string {
	var steps []string
	for _, s := range j.steps {
		steps = append(steps, fmt.Sprintf("%s of %s columns from %s to %s (%s)",
			s.shape.Name, s.columns.Name, s.store().name, s.target.Name, s.destination.Name))
	}
	return fmt.Sprintf("%s, on %s, with goals %v", strings.Join(steps, ", then "), j.engine, j.goals)
}
