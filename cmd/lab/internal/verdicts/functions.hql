-- Functions and macros of a script's own. The mark says whether the key or the amount passes through one, and names it.
-- Any change here draws other scripts than those of the published figures.

-- name: function on the key
-- key: tidy
CREATE TEMPORARY FUNCTION tidy
AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower';

-- name: function
-- amount: magnitude
CREATE TEMPORARY FUNCTION magnitude
AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs';

-- name: macro on the key
-- key: labelled
CREATE TEMPORARY MACRO labelled(x STRING)
CONCAT('k', x);

-- name: macro
-- amount: cents
CREATE TEMPORARY MACRO cents(x INT)
x * 100;
