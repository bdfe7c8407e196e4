-- name: backfill
SET a=b;
-- name: compact
SET a=b;
-- name: by-region
SET a=b;
