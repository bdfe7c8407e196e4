package safety

// shape is a kind of query. It gives id, then its own column or else the job's {columns}, then k.
type shape struct {
	trait
	query string
	// ownType is the type of the column v, for a query that does not carry the job's columns.
	ownType string
	// sorted is whether each file must be in the order of id, and totalOrder whether the whole result must.
	sorted, totalOrder bool
	// multiInsert puts FROM first and adds a second target.
	multiInsert bool
	// needsCombine is whether Hive runs it only on MapReduce with CombineHiveInputFormat.
	needsCombine bool
}

const copyQuery = "SELECT id{columns}, k FROM {source}"

var (
	plainCopy    = shape{trait: ordinary("copy"), query: copyQuery}
	shuffledCopy = shape{trait: ordinary("distribute-by"), query: copyQuery + " DISTRIBUTE BY id"}
)

var shapes = []shape{
	plainCopy,
	{trait: ordinary("filter"), query: copyQuery + " WHERE id % 5 > 0"},
	{trait: ordinary("integer-sums"), ownType: "BIGINT",
		query: "SELECT min(id) AS id, sum(cast(id AS INT)) AS v, min(k) AS k FROM {source} GROUP BY id % 17"},
	{trait: ordinary("join"), query: copyQuery + " JOIN (SELECT id AS wanted FROM {source} WHERE k < 2) r ON id = wanted"},
	{trait: ordinary("union-all"), query: copyQuery + " WHERE k = 0 UNION ALL " + copyQuery + " WHERE id % 2 = 0"},
	shuffledCopy,
	{trait: ordinary("multi-insert"), query: "SELECT id{columns}, k WHERE k < 2", multiInsert: true},
	{trait: hazard("sort-by"), query: copyQuery + " DISTRIBUTE BY k SORT BY id", sorted: true},
	{trait: hazard("cluster-by"), query: copyQuery + " CLUSTER BY id", sorted: true},
	{trait: hazard("order-by"), query: copyQuery + " ORDER BY id", sorted: true, totalOrder: true},
	{trait: hazard("limit"), query: copyQuery + " LIMIT 20"},
	{trait: hazard("sample-rows"), query: copyQuery + " TABLESAMPLE (5 ROWS)"},
	{trait: hazard("sample-percent"), query: copyQuery + " TABLESAMPLE (30 PERCENT)", needsCombine: true},
	// Unlike head, sed reads all its input, so Hive sees no broken pipe.
	{trait: hazard("transform"), ownType: "STRING",
		query: "SELECT TRANSFORM (id, id, k) USING 'sed -n 1,3p' AS (id INT, v STRING, k INT) FROM {source}"},
	{trait: hazard("seeded-rand"), ownType: "DOUBLE", query: "SELECT id, rand(7) AS v, k FROM {source}"},
	{trait: hazard("double-sums"), ownType: "DOUBLE",
		query: "SELECT min(id) AS id, sum(sqrt(id) / 7) AS v, k FROM {source} GROUP BY k"},
	{trait: hazard("row-number"), ownType: "INT", query: "SELECT id, row_number() OVER (PARTITION BY k) AS v, k FROM {source}"},
	{trait: hazard("collect-list"), ownType: "STRING",
		query: "SELECT min(id) AS id, concat_ws('-', collect_list(cast(id AS STRING))) AS v, k FROM {source} GROUP BY k"},
}

// destination is where a query's rows go. Either part may name the {table}, its {columns} and its {form}.
type destination struct {
	trait
	// setup runs before the script, and head comes before the query.
	setup, head string
	// anyForm is whether it takes every target form; the others take those that CREATE TABLE AS can make.
	anyForm bool
}

const (
	createTarget = "CREATE TABLE {table} (id INT{columns}, k INT) {form};\n"
	overwrite    = "INSERT OVERWRITE TABLE {table} "
)

var (
	wholeTable   = destination{ordinary("overwrite"), createTarget, overwrite, true}
	client       = destination{trait: hazard("select")}
	destinations = []destination{
		wholeTable,
		{ordinary("append"), createTarget, "INSERT INTO TABLE {table} ", true},
		{ordinary("static-partition"), "CREATE TABLE {table} (id INT{columns}, k INT) PARTITIONED BY (p STRING) {form};\n",
			overwrite + "PARTITION (p='a b') ", true},
		{ordinary("dynamic-partitions"), "CREATE TABLE {table} (id INT{columns}) PARTITIONED BY (k INT) {form};\n",
			overwrite + "PARTITION (k) ", true},
		{ordinary("made-by-script"), "", createTarget + overwrite, true},
		{ordinary("create-as"), "", "CREATE TABLE {table} {form} AS ", false},
		// The table only lets the directory be read back.
		{hazard("directory"), "CREATE EXTERNAL TABLE {table} (id INT{strings}, k INT) LOCATION '{directory}';\n",
			"INSERT OVERWRITE DIRECTORY '{directory}' ", false},
		client,
	}
)
