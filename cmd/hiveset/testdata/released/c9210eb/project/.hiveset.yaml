format: 1
target-file-size: 64MB
target-mappers: 40
max-split-size: 512MiB
max-files-per-split: 5000
nodes: 12
racks: 3
slots: 200
engine: tez
hive-version: 2.3
key-names: modern
fail-on: warning
timeout: 200ms
keep:
  - hive.merge.smallfiles.avgsize
severities:
  random-distribute: info
variables:
  db: dw
  hour: 08
