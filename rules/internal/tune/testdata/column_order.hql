INSERT INTO t PARTITION (dt='1', site, region) SELECT id, url, site, region FROM orders;
INSERT INTO t PARTITION (dt='1', site, region) SELECT id, url, region, site FROM orders; -- want `column-order error>error: partition column site of t gets its value from region.*fix: .*site, region$`
INSERT INTO t PARTITION (dt='1', region) SELECT region, id, url FROM orders; -- want `column-order warning>warning: .*region of t gets its value from url`
insert into t partition (dt='1', REGION) select o.`Region`, o.id, o.url from orders o; -- want `column-order warning`
INSERT INTO t PARTITION (dt='1', region) SELECT upper(r) AS region, id, url FROM orders; -- want `column-order warning`

-- Another name, or none, is no sign of a mistake.
INSERT INTO t PARTITION (dt='1', region) SELECT id, url, area FROM orders;
INSERT INTO t PARTITION (dt='1', region) SELECT id, url, upper(region) FROM orders;
-- A column list goes by name.
INSERT INTO t PARTITION (dt='1', region) (region, id, url) SELECT region, id, url FROM orders;

-- The star stands for id, country, url.
INSERT INTO t PARTITION (dt='1', country) SELECT * FROM orders; -- want `column-order warning.*from url`

FROM orders -- want `column-order warning.*region of second`
INSERT INTO first PARTITION (dt='1', region) SELECT id, url, region
INSERT INTO second PARTITION (dt='1', region) SELECT id, region, url;
