package hql

import (
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
)

// Reliance is how far a query's rows follow the way that its work is shared
// among tasks. Each level includes those before it, and at 0 the rows are the same however it is run.
type Reliance int

// The levels of reliance. Snapshots store their numbers.
const (
	// OnSplits is for a query whose rows follow what each mapper reads.
	OnSplits Reliance = iota + 1
	// OnTasks is for one whose rows follow the order in which any task gets them.
	OnTasks
	// OnFiles is for one whose rows also follow the files that its input lies in.
	OnFiles
)

// Traits are what a query's text, at any depth, says about running it another way.
type Traits struct {
	Reliance Reliance `json:"reliance,omitempty"`
	// Cause names what the reliance comes from, such as "TABLESAMPLE".
	Cause string `json:"cause,omitempty"`
	// Sums reports sum() or avg(), which rely on the splits if they add floating-point numbers.
	Sums bool `json:"sums,omitempty"`
	// Sorted reports ORDER BY, SORT BY or CLUSTER BY, and SortedByTask the last two.
	Sorted       bool `json:"sorted,omitempty"`
	SortedByTask bool `json:"sorted_by_task,omitempty"`
	// Random reports a value that a retried task would draw anew.
	Random bool `json:"random,omitempty"`
	// RunsCode reports a streaming script, or a call of a Java method by name.
	RunsCode bool `json:"runs_code,omitempty"`
	// NestedOrBinary reports a function that returns an array, a map, a struct or bytes.
	NestedOrBinary bool `json:"nested_or_binary,omitempty"`
}

// Relying returns the traits with a reliance of at least this level.
func (t Traits) Relying(level Reliance, cause string) Traits {
	if level > t.Reliance {
		t.Reliance, t.Cause = level, cause
	}
	return t
}

// With returns the traits of a query that holds both.
func (t Traits) With(other Traits) Traits {
	t = t.Relying(other.Reliance, other.Cause)
	t.Sums, t.Sorted, t.SortedByTask = t.Sums || other.Sums, t.Sorted || other.Sorted, t.SortedByTask || other.SortedByTask
	t.Random, t.RunsCode, t.NestedOrBinary = t.Random || other.Random, t.RunsCode || other.RunsCode, t.NestedOrBinary || other.NestedOrBinary
	return t
}

// traitsOf reads the calls first, since the first cause of a level is the one that is named.
func traitsOf(l *clause.Layout) (t Traits) {
	for _, called := range l.Calls {
		t.noteCall(called, l.At(called.Open+1) == ")")
	}
	for _, mark := range l.Marks {
		switch mark {
		case "binary":
			t.NestedOrBinary = true
		case "limit":
			t = t.Relying(OnTasks, "LIMIT")
		case "rows":
			t = t.Relying(OnTasks, "a window of ROWS")
		default:
			t = t.Relying(OnFiles, strings.ToUpper(mark))
		}
	}
	for _, c := range l.Clauses {
		if !c.InWindow && (c.Word == "order" || c.Word == "sort" || c.Word == "cluster") {
			t.Sorted, t.SortedByTask = true, t.SortedByTask || c.Word != "order"
		}
	}
	if l.Transforms {
		t = t.With(Traits{Reliance: OnFiles, Cause: "TRANSFORM", RunsCode: true})
	}
	return t
}

// noteCall adds the traits of a function, which is bare if it has no arguments.
func (t *Traits) noteCall(called clause.Call, bare bool) {
	name := called.Name
	t.NestedOrBinary = t.NestedOrBinary || nestedOrBinaryFunctions[name]
	switch {
	case name == "sum", name == "avg":
		t.Sums = true
	case name == "rand" && (bare || called.Distributes), name == "uuid", name == "unix_timestamp" && bare:
		t.Random = true // These differ from run to run, or only route rows.
	case name == "rand":
		*t, t.Random = t.Relying(OnFiles, "rand() with a seed"), true
	case roundingAggregates[name]:
		*t = t.Relying(OnSplits, name+"(), whose rounding follows the splits")
	case !orderFreeFunctions[name]:
		*t = t.Relying(OnTasks, name+"()")
		t.RunsCode = t.RunsCode || name == "reflect" || name == "reflect2" || name == "java_method"
	}
}

// orderFreeFunctions are Hive's own functions whose result is the same in
// whatever order, and in whatever task, they get their rows. Any other, a
// user's too, may keep state from row to row.
var orderFreeFunctions = clause.WordSet(`
	abs acos asin atan bin bround cbrt ceil ceiling conv cos cosh degrees e exp factorial floor greatest hex least ln
	log log10 log2 mod negative pi pmod positive pow power radians round shiftleft shiftright shiftrightunsigned sign
	sin sinh sqrt tan tanh unhex width_bucket

	ascii base64 char_length character_length chr concat concat_ws decode elt encode field find_in_set format_number
	get_json_object initcap instr lcase left length levenshtein locate lower lpad ltrim octet_length parse_url printf
	quote regexp_extract regexp_replace repeat replace reverse right rpad rtrim sentences soundex space split
	str_to_map substr substring substring_index translate trim ucase unbase64 upper
	xpath xpath_boolean xpath_double xpath_float xpath_int xpath_long xpath_number xpath_short xpath_string

	add_months current_date current_timestamp date_add date_format date_sub datediff day dayofmonth dayofweek extract
	floor_day floor_hour floor_minute floor_month floor_quarter floor_second floor_week floor_year from_unixtime
	from_utc_timestamp hour interval last_day minute month months_between next_day quarter second to_date
	to_unix_timestamp to_utc_timestamp trunc unix_timestamp weekofyear year

	assert_true coalesce if isfalse isnotfalse isnotnull isnottrue isnull istrue nullif nvl
	bigint binary boolean char date decimal double float int smallint string timestamp tinyint varchar

	aes_decrypt aes_encrypt crc32 hash md5 murmur_hash sha sha1 sha2
	mask mask_first_n mask_hash mask_last_n mask_show_first_n mask_show_last_n
	current_database current_user logged_in_user version

	array array_contains array_distinct array_except array_intersect array_join array_max array_min array_remove
	array_slice array_union create_union map map_keys map_values named_struct size sort_array sort_array_by struct
	explode inline json_tuple parse_url_tuple posexplode stack

	count filter grouping max min percentile percentile_cont percentile_disc cume_dist dense_rank percent_rank rank`)

// roundingAggregates add floating-point numbers, first within each mapper.
var roundingAggregates = clause.WordSet(`corr covar_pop covar_samp regr_avgx regr_avgy regr_count regr_intercept regr_r2
	regr_slope regr_sxx regr_sxy regr_syy std stddev stddev_pop stddev_samp var_pop var_samp variance`)

var nestedOrBinaryFunctions = clause.WordSet(`aes_decrypt aes_encrypt encode unbase64 unhex
	array collect_list collect_set context_ngrams create_union histogram_numeric map map_keys
	map_values named_struct ngrams percentile percentile_approx sentences split str_to_map struct xpath`)
