package state

import "testing"

func TestHeapsThatTasksGet(t *testing.T) {
	const tez = "SET hive.execution.engine=tez;"
	for script, want := range map[string]string{
		"SET mapreduce.reduce.memory.mb=2000":                                    "{819 mapreduce.map.memory.mb false} {1600 mapreduce.reduce.memory.mb false}",
		"SET mapred.child.java.opts=-Xmx200m;SET mapreduce.map.java.opts=-Xmx1g": "{1024 mapreduce.map.java.opts false} {200 mapred.child.java.opts false}",
		"SET mapreduce.job.heap.memory-mb.ratio=0.5":                             "{512 mapreduce.map.memory.mb false} {512 mapreduce.reduce.memory.mb false}",
		"SET mapreduce.framework.name=local":                                     "{0  true} {0  true}",
		"SET hive.exec.mode.local.auto=true":                                     "{0  false} {0  false}",
		"SET hive.execution.engine=spark":                                        "{0  false} {0  false}",
		tez + "SET tez.local.mode=true":                                          "{0  true} {0  true}",
		tez + "SET hive.execution.mode=llap;SET hive.llap.execution.mode=only":   "{0  false} {0  false}",
		// Hive takes Tez's options only with Tez's container, and MapReduce's only with MapReduce's.
		tez + "SET hive.tez.java.opts=-Xmx9m":                                      "{819 mapreduce.map.memory.mb false} {819 mapreduce.map.memory.mb false}",
		tez + "SET hive.tez.container.size=500;SET mapreduce.map.java.opts=-Xmx9m": "{400 hive.tez.container.size false} {400 hive.tez.container.size false}",
	} {
		s := after(t, script).Session
		got := s.writerMemory(t.Context(), s.InForce().Untuned)
		check(t, script, want, got.Map, got.Reduce)
	}
}
