-- site: nonstrict
INSERT INTO t SELECT id, host_of(url) FROM orders; -- want `no-plan info>info: .*statement's text.*host_of`
DELETE FROM acid WHERE id = 1; -- want `no-plan info>info: the statement has no figures`

-- A sketch does not know what the filter leaves out.
INSERT INTO t PARTITION (country) SELECT id, host_of(url), country FROM clicks; -- want `no-plan info` `created-files error>none`
INSERT INTO t PARTITION (country) SELECT id, host_of(url), country FROM clicks WHERE id = 1; -- want `no-plan info` `created-files warning>none`
