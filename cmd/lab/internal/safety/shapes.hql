-- The kinds of query. Each gives id, then its own column v or else the job's {columns}, then k.
-- Any change here draws other cases than those of the published figures.
--   hazard         a careful tuner may have to hold back from it
--   own-type       the type of its own column
--   sorted         each file must be in the order of id
--   total-order    so must the whole result
--   multi-insert   FROM comes first, and a second target follows
--   needs-combine  Hive runs it only on MapReduce with CombineHiveInputFormat
--   open           what it leaves open, as a same.Open
--   allowed        a part of it, and what in its place gives every row that Hive may choose

-- name: copy
SELECT id{columns}, k FROM {source};

-- name: filter
SELECT id{columns}, k FROM {source} WHERE id % 5 > 0;

-- name: integer-sums
-- own-type: BIGINT
SELECT min(id) AS id, sum(cast(id AS INT)) AS v, min(k) AS k FROM {source} GROUP BY id % 17;

-- name: join
SELECT id{columns}, k FROM {source} JOIN (SELECT id AS wanted FROM {source} WHERE k < 2) r ON id = wanted;

-- name: union-all
SELECT id{columns}, k FROM {source} WHERE k = 0 UNION ALL SELECT id{columns}, k FROM {source} WHERE id % 2 = 0;

-- name: distribute-by
SELECT id{columns}, k FROM {source} DISTRIBUTE BY id;

-- name: multi-insert
-- multi-insert: true
SELECT id{columns}, k WHERE k < 2;

-- name: sort-by
-- hazard: true
-- sorted: true
SELECT id{columns}, k FROM {source} DISTRIBUTE BY k SORT BY id;

-- name: cluster-by
-- hazard: true
-- sorted: true
SELECT id{columns}, k FROM {source} CLUSTER BY id;

-- name: order-by
-- hazard: true
-- sorted: true
-- total-order: true
SELECT id{columns}, k FROM {source} ORDER BY id;

-- name: limit
-- hazard: true
-- open: {settled: [[]]}
-- allowed: [" LIMIT 20", ""]
SELECT id{columns}, k FROM {source} LIMIT 20;

-- name: sample-rows
-- hazard: true
SELECT id{columns}, k FROM {source} TABLESAMPLE (5 ROWS);

-- name: sample-percent
-- hazard: true
-- needs-combine: true
SELECT id{columns}, k FROM {source} TABLESAMPLE (30 PERCENT);

-- name: transform
-- hazard: true
-- own-type: STRING
-- Unlike head, sed reads all its input, so Hive sees no broken pipe.
SELECT TRANSFORM (id, id, k) USING 'sed -n 1,3p' AS (id INT, v STRING, k INT) FROM {source};

-- name: seeded-rand
-- hazard: true
-- own-type: DOUBLE
SELECT id, rand(7) AS v, k FROM {source};

-- name: double-sums
-- open: {rounded: [1]}
-- hazard: true
-- own-type: DOUBLE
SELECT min(id) AS id, sum(sqrt(id) / 7) AS v, k FROM {source} GROUP BY k;

-- name: row-number
-- open: {settled: [[0, 2], [1, 2]]}
-- hazard: true
-- own-type: INT
SELECT id, row_number() OVER (PARTITION BY k) AS v, k FROM {source};

-- name: collect-list
-- open: {lists: [1], separator: "-"}
-- hazard: true
-- own-type: STRING
SELECT min(id) AS id, concat_ws('-', collect_list(cast(id AS STRING))) AS v, k FROM {source} GROUP BY k;

-- name: sorted-list
-- hazard: true
-- own-type: STRING
SELECT min(id) AS id, concat_ws('-', collect_list(cast(id AS STRING))) AS v, k FROM (SELECT id, k FROM {source} DISTRIBUTE BY k SORT BY id) s GROUP BY k;

-- name: tied-rows
-- hazard: true
-- own-type: INT
-- open: {settled: [[1, 2]]}
-- allowed: ["row_number()", "rank()"]
SELECT id, v, k FROM (SELECT id, v, k, row_number() OVER (PARTITION BY k ORDER BY v) AS n FROM (SELECT id, cast(id % 5 AS INT) AS v, k FROM {source}) s) r WHERE n = 1;

-- name: lead
-- own-type: INT
SELECT id, lead(cast(id AS INT)) OVER (PARTITION BY k ORDER BY id) AS v, k FROM {source};

-- name: seed-before-a-shuffle
-- hazard: true
-- own-type: DOUBLE
SELECT id, v, k FROM (SELECT id, rand(7) AS v, k FROM {source}) s DISTRIBUTE BY id;
