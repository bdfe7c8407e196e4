format: 1
init: init.hql
baseline: baseline.json
scripts:
  mart:
    variables: {minimum: 300000000}
partitions:
  dw.by_country: 5000
