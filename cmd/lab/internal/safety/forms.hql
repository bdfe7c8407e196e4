-- The ways to store a table: what follows the columns and partitions in CREATE TABLE. Some targets are no harder to read
-- than plain text, but may not give back what is written to them.
-- Any change here draws other cases than those of the published figures.
--   roles   whether it is drawn for a job's source, a job's target, and a table that is repaired
--   hazard  a careful tuner may have to hold back from it
--   codec   compresses what Hive writes
--   text    how another program writes the files, if one can; escape has each text, then what stands for it
--   alter   changes the table between two partitions, so that the first is stored otherwise
--   view    hides the table, {source}, behind a query

-- name: text
-- roles: [source, target, repaired]
-- text: {separator: "\x01", terminator: "\n"}
STORED AS TEXTFILE;

-- name: pipes
-- roles: [source, target, repaired]
-- text: {separator: "|", terminator: "\n"}
ROW FORMAT DELIMITED FIELDS TERMINATED BY '|';

-- name: gzip
-- roles: [source, target, repaired]
-- codec: GzipCodec
-- text: {separator: "\x01", terminator: "\n"}
STORED AS TEXTFILE;

-- name: bzip2
-- roles: [source, target, repaired]
-- codec: BZip2Codec
STORED AS TEXTFILE;

-- name: sequence
-- roles: [source, target, repaired]
STORED AS SEQUENCEFILE;

-- name: rcfile
-- roles: [source, target, repaired]
-- holds-newlines: true
STORED AS RCFILE;

-- name: avro
-- roles: [source, target, repaired]
-- holds-newlines: true
STORED AS AVRO;

-- name: orc
-- roles: [source, target, repaired]
-- holds-newlines: true
STORED AS ORC;

-- name: parquet
-- roles: [source, target, repaired]
-- holds-newlines: true
STORED AS PARQUET;

-- name: escapes
-- roles: [source, target, repaired]
-- hazard: true
-- text: {separator: ",", terminator: "\n", escape: [',', '\,']}
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\';

-- name: header
-- roles: [source, target, repaired]
-- hazard: true
-- text: {separator: ",", terminator: "\n", header: "id,k\n"}
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' TBLPROPERTIES ('skip.header.line.count'='1');

-- name: opencsv
-- roles: [source, target, repaired]
-- hazard: true
-- strings-only: true
-- text: {separator: ",", terminator: "\n", quote: "\"", escape: ['"', '\"', '\', '\\']}
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde';

-- name: spaces
-- roles: [target, repaired]
-- hazard: true
-- text: {separator: " ", terminator: "\n", escape: [' ', 'T']}
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('field.delim'=' ', 'timestamp.formats'="yyyy-MM-dd'T'HH:mm:ss");

-- name: latin1
-- roles: [target, repaired]
-- hazard: true
-- text: {separator: "\x01", terminator: "\n"}
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('serialization.encoding'='ISO-8859-1');

-- name: empty-null
-- roles: [target, repaired]
-- hazard: true
-- text: {separator: ",", terminator: "\n"}
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' NULL DEFINED AS '';

-- name: bucketed
-- roles: [target, repaired]
-- hazard: true
-- bucketed: true
CLUSTERED BY (id) INTO 3 BUCKETS STORED AS ORC;

-- name: sorted-buckets
-- roles: [target, repaired]
-- hazard: true
-- bucketed: true
-- sorted: true
CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS;

-- name: footer
-- roles: [source, repaired]
-- hazard: true
-- read-only: true
-- text: {separator: ",", terminator: "\n", header: "id,k\n", footer: "-1,0\n"}
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'='1');

-- name: record-delimiter
-- roles: [source, repaired]
-- hazard: true
-- read-only: true
-- text: {separator: ",", terminator: "~~"}
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' TBLPROPERTIES ('textinputformat.record.delimiter'='~~');

-- name: regex
-- roles: [source, repaired]
-- hazard: true
-- read-only: true
-- strings-only: true
-- text: {separator: "#", terminator: "\n"}
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe' WITH SERDEPROPERTIES ('input.regex'='{regex}');

-- name: other-output-format
-- roles: [source, repaired]
-- hazard: true
-- read-only: true
-- text: {separator: ",", terminator: "\n"}
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat' OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat';

-- name: mixed-formats
-- roles: [source, repaired]
-- hazard: true
-- alter: SET FILEFORMAT RCFILE
-- partitioned: true
STORED AS SEQUENCEFILE;

-- name: mixed-delimiters
-- roles: [source, repaired]
-- hazard: true
-- alter: SET SERDEPROPERTIES ('field.delim'='#')
-- partitioned: true
ROW FORMAT DELIMITED FIELDS TERMINATED BY '|';

-- name: partitioned
-- roles: [source]
-- partitioned: true
-- text: {separator: "\x01", terminator: "\n"}

-- name: sampling-view
-- roles: [source]
-- hazard: true
-- view: SELECT * FROM {source} TABLESAMPLE (5 ROWS)
-- text: {separator: "\x01", terminator: "\n"}

-- name: limiting-view
-- roles: [source]
-- hazard: true
-- view: SELECT * FROM {source} ORDER BY id LIMIT 20
-- text: {separator: "\x01", terminator: "\n"}
