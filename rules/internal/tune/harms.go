package tune

// harm is a way in which a setting can change a statement's rows, or fail it. Each has a row in docs/safety.md,
// and a case in cmd/lab/internal/safety/testdata/harms.hql that shows it on a real Hive.
type harm struct {
	name string
	// lift says what would end a hold against it.
	lift string
}

const byHand = "set the keys in the script, if you know that the rows would stay"

var (
	ofSample = &harm{"sample", "sample by bucket or by a hash of a column, which follows no split"}
	ofSeed   = &harm{"seed", "use a hash of the row's key for rand(SEED), or rand() where any values will do"}
	ofScript = &harm{"script", "set the keys in the script, if the program treats each line on its own"}
	ofState  = &harm{"state", "use a window function for it, or set the keys in the script if any of its values will do"}
	ofOrder  = &harm{"one-task", "settle the order in the SQL, and set the keys in the script"}
	ofFeed   = &harm{"later-reader", "lift the hold on the later statement"}

	ofLines  = &harm{"lines", "copy the source to a table without them, such as one of ORC"}
	ofBzip2  = &harm{"bzip2", "store the source in another form, such as ORC"}
	ofFormat = &harm{"format", byHand}

	ofTarget  = &harm{"target-lines", "write to a table that skips no lines"}
	ofBuckets = &harm{"buckets", "give the table fewer buckets, or none"}
	ofSorting = &harm{"sorted-files", "drop the ORDER BY, SORT BY or CLUSTER BY, if the files need not be sorted"}
	ofRewrite = &harm{"rewrite", "store the target as ORC, or add DISTRIBUTE BY for fewer writers"}
	ofMerge   = &harm{"merge-fault", "add DISTRIBUTE BY for fewer writers"}
	ofLimit   = &harm{"limit", "give the count with -- hiveset:partitions N, or use --probe"}
	ofFailure = &harm{"failed-run", "set the keys in the script, or remove that run from the history"}

	// These may hide any of the above.
	ofUnasked  = &harm{"unasked", "run the script with `hiveset beeline`, or put its jar at the same path on this machine; or " + byHand}
	ofVariable = &harm{"variable", "run the script with `hiveset beeline -f`, which tunes for the real tables"}
	ofUnknown  = &harm{"unknown", byHand}
)
