package explain

// spark reads a Spark job, which Hive prints as it does a Tez DAG. The small sides of its map joins are hashed by an earlier job.
func (b *builder) spark(work *node) {
	b.onSpark = true
	b.tez(work)
}

// keepHashTables sets aside what a vertex has hashed for a later job, and returns its other outputs.
func (b *builder) keepHashTables(outputs []*output) (others []*output) {
	for _, out := range outputs {
		if out.operator.text == sparkHashTable {
			b.hashTables = append(b.hashTables, out)
		} else {
			others = append(others, out)
		}
	}
	return others
}

const sparkHashTable = "Spark HashTable Sink Operator"
