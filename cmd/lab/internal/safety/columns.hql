-- The columns beside the two that every table has: id, which is unique, and k, which has three values. Each text
-- computes the column from id, for files that Hive writes.
-- Any change here draws other cases than those of the published figures.
--   raw          what another program puts in a text file, row after row; !!binary is for bytes that are no UTF-8
--   set          columns that fail in like ways are drawn together; the first bears the set's marks, which follow
--   hazard       a careful tuner may have to hold back from them
--   needs-types  they rule out tables that hold only strings

-- name: word
-- set: plain
-- type: STRING
-- raw: ["north", "south-south-east", "west"]
md5(cast(id AS STRING));

-- name: memo
-- set: newlines
-- hazard: true
-- type: STRING
-- raw: ["one\\ntwo", "cr\\r", "none"]
cast(array('one\ntwo', 'cr\rlf\r\n', 'last\n', 'a\001b', 'none')[pmod(cast(id AS INT), 5)] AS STRING);

-- name: price
-- set: numbers
-- type: DECIMAL(20,6)
-- raw: ["1.1234567", "1e3", "", "-0.50"]
cast(array('0.000001', '-99999999999999.999999', '1.10', NULL)[pmod(cast(id AS INT), 4)] AS DECIMAL(20,6));

-- name: ratio
-- set: numbers
-- type: DOUBLE
-- raw: ["0.1", "-0.0", "Infinity", "n/a"]
cast(array('0.1', '1e-300', '-1.7976931348623157E308', 'NaN', NULL)[pmod(cast(id AS INT), 5)] AS DOUBLE);

-- name: note
-- set: punctuation
-- hazard: true
-- type: STRING
-- raw: ["a,b", "say \"hi\"", "C:\\new\\\\dir", "", "\\N", "\\\\N", "NULL", !!binary Y2Fm6Q==, "é€"]
cast(array('a,b|c', 'say "hi"', 'it\'s', 'C:\\\\new\\\\dir', '', NULL, ' x\ty ', '\\N', 'é€')[pmod(cast(id AS INT), 9)] AS STRING);

-- name: seen
-- set: times
-- hazard: true
-- type: TIMESTAMP
-- raw: ["2021-03-14 02:30:00", "1969-12-31 23:59:59.5", "1500-03-01 12:00:00", "yesterday"]
cast(array('2021-03-14 02:30:00.123456789', '1969-12-31 23:59:59.5', '1500-03-01 12:00:00', '1582-10-10 00:00:00', NULL)[pmod(cast(id AS INT), 5)] AS TIMESTAMP);

-- name: born
-- set: times
-- type: DATE
-- raw: ["2024-02-29", "1582-10-10", "2023-02-30"]
cast(array('2024-02-29', '0001-01-01', '1582-10-10', NULL)[pmod(cast(id AS INT), 4)] AS DATE);

-- name: bytes
-- set: binary
-- hazard: true
-- needs-types: true
-- type: BINARY
-- raw: ["AP8K", "not-base64!", !!binary //4=, "YWJjZA==", "\\N"]
unhex(array('00FF0A', '00', '5C4E', '61626364', NULL)[pmod(cast(id AS INT), 5)]);

-- name: tags
-- set: arrays
-- hazard: true
-- needs-types: true
-- type: ARRAY<STRING>
-- raw: ["a\x02\\N\x02c", "", "\x02", "\\N"]
array(concat('t', id), IF(id % 2 = 0, NULL, ''), 'z');

-- name: counts
-- set: maps-and-structs
-- hazard: true
-- needs-types: true
-- type: MAP<STRING,INT>
-- raw: ["a\x031\x02b\x03\\N", "a", "\\N"]
map('a', IF(id % 3 = 0, NULL, 1), 'b', cast(id AS INT));

-- name: pair
-- set: maps-and-structs
-- type: STRUCT<x:INT,y:STRING>
-- raw: ["1\x02y", "\\N\x02\\N", "2", "\\N"]
named_struct('x', IF(id % 2 = 0, NULL, 1), 'y', IF(id % 3 = 0, NULL, 'y'));

-- name: surplus
-- type: STRING
-- raw: ["Alexander", "12.345", "keep me", "99"]
cast(array('Alexander', '12.345', 'keep me', '99')[pmod(cast(id AS INT), 4)] AS STRING);
