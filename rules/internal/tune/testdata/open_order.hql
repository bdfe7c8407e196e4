SELECT collect_list(id) FROM orders GROUP BY url; -- want `open-order info>info: collect_list\(\) is given no order.*sort_array`
SELECT first_value(id) OVER (PARTITION BY url) FROM orders; -- want `open-order info>info: first_value\(\) .*ORDER BY in its window`
INSERT INTO t SELECT id, url FROM orders LIMIT 5; -- want `open-order info>info: LIMIT .*ORDER BY before it`
SELECT sort_array(collect_list(id)) FROM orders GROUP BY url;
SELECT lead(id) OVER (PARTITION BY url ORDER BY id) FROM orders;
SELECT collect_list(id) FROM (SELECT id, url FROM orders DISTRIBUTE BY url SORT BY id) o GROUP BY url;
