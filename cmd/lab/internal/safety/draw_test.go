package safety

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// defaultRun returns the cases of a run with no flags, in which none is set aside.
func defaultRun() (ids []caseID) {
	jobs, tables := int(Default().Jobs), int(Default().Tables)
	for number := range jobs + tables + len(allVersions)*roundsPerTable {
		id, total := caseID{draw.DefaultSeed, number}, jobs
		if id.isTable() {
			total = tables
		}
		if id.ordinal() < total/len(allVersions) {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestSeedAndNumberAloneDecideACase(t *testing.T) {
	drawCase := func(id caseID) any {
		if id.isTable() {
			return drawTable(id)
		}
		return drawJob(id)
	}
	ids := defaultRun()
	drawn := map[caseID]any{}
	for _, id := range ids {
		drawn[id] = drawCase(id)
	}
	for _, id := range slices.Backward(ids) {
		if again := drawCase(id); !reflect.DeepEqual(drawn[id], again) {
			t.Errorf("case %d was %v, then %v", id.number, drawn[id], again)
		}
		if reflect.DeepEqual(drawn[id], drawCase(caseID{id.seed + 1, id.number})) {
			t.Errorf("case %d is the same under another seed", id.number)
		}
	}
}

func TestDefaultRunCoversEveryFormOnEveryVersion(t *testing.T) {
	for _, version := range allVersions {
		missing := map[string]bool{}
		want(missing, "source ", sourceForms)
		want(missing, "target ", targetForms)
		want(missing, "table ", tableForms)
		want(missing, "columns ", columnSets)
		want(missing, "shape ", shapes)
		want(missing, "destination ", destinations)
		for _, id := range defaultRun() {
			switch {
			case id.version() != version:
			case id.isTable():
				delete(missing, "table "+drawTable(id).form.Name)
			default:
				for _, s := range drawJob(id).steps {
					for _, name := range []string{"source " + s.source.Name, "target " + s.target.Name,
						"columns " + s.columns.Name, "shape " + s.shape.Name, "destination " + s.destination.Name} {
						delete(missing, name)
					}
				}
			}
		}
		if len(missing) > 0 {
			t.Errorf("Hive %s never gets %q", version, slices.Sorted(maps.Keys(missing)))
		}
	}
}

func TestAQuotaTakesItsVersionsCasesUntilEnoughAreCompared(t *testing.T) {
	q := quota{jobKind: 1, tableKind: 1, sessionKind: 1}
	var got []int
	for id := range q.cases(bench.Options{Seed: draw.DefaultSeed}, hivetest.Hive3) {
		// The first is set aside.
		if got = append(got, id.number); len(got) > 1 {
			q[id.kind()]--
		}
	}
	if want := []int{1, 4, 10, 900_001}; !slices.Equal(got, want) {
		t.Errorf("cases %v, want %v", got, want)
	}
}

func want[T choice](names map[string]bool, prefix string, all []T) {
	for _, c := range all {
		names[prefix+c.traits().Name] = true
	}
}

// Published figures rest on what a seed draws.
func TestASeedDrawsThePublishedCases(t *testing.T) {
	for got, want := range map[string]string{
		drawJob(caseID{1, 291}).String(): "limit of plain columns from sources.sequence_parts to text (overwrite), on tez, with goals [--target-mappers=6 --override]",
		drawTable(caseID{1, 299}).String(): "regex table (word, price, ratio, note, seen, born) " +
			"written by another program, with partitions ['50%' '01'], on mr",
		drawSession(caseID{1, firstSession + 2}).String(): "distribute-by to opencsv (overwrite) after suggest TABLE [], " +
			"then distribute-by to opencsv (overwrite) as written [], " +
			"under [hive.merge.mapfiles=false hive.execution.engine=mr], on S3: true",
	} {
		if got != want {
			t.Errorf("drew %q, want %q", got, want)
		}
	}
}
