package hql

import "github.com/hiveset/hiveset/hive/internal/clause"

// IsFamiliar reports one of Hive's functions whose traits follow from its name. Of any other, ask the server.
func IsFamiliar(name string) bool {
	return orderFreeFunctions[name] || positionalFunctions[name] || listingFunctions[name] || sketchingFunctions[name]
}

// orderFreeFunctions give the same in whatever order they get their rows, but for rounding and chance.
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

	count filter grouping max min percentile percentile_cont percentile_disc cume_dist dense_rank percent_rank rank
	sum avg corr covar_pop covar_samp regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy
	regr_syy std stddev stddev_pop stddev_samp var_pop var_samp variance

	rand uuid reflect reflect2 java_method`)

// positionalFunctions go by a row's place in its window.
var positionalFunctions = clause.WordSet("row_number ntile lead lag first_value last_value")

// listingFunctions list values as they arrive, and unlistingFunctions give the same for any order of such a list.
var (
	listingFunctions   = clause.WordSet("collect_list collect_set")
	unlistingFunctions = clause.WordSet("sort_array sort_array_by size array_contains array_max array_min explode")
)

// sketchingFunctions estimate from a summary, which follows the order of the rows.
var sketchingFunctions = clause.WordSet("percentile_approx histogram_numeric ngrams context_ngrams approx_distinct")
