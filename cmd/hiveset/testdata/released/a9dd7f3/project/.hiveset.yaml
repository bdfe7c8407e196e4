format: 1
init: init.hql
baseline: baseline.json
variables:
  size: 256000000
scripts:
  mart:
    variables: {minimum: 300000000}
partitions:
  dw.by_country: 5000
