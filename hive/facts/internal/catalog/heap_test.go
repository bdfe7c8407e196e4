package catalog

import "testing"

func TestTheServersHeapIsTheLastThatItsJVMGot(t *testing.T) {
	for want, fresh := range map[int64]map[string]string{
		0:    {"env:HADOOP_OPTS": "-server"},
		256:  {"env:HADOOP_HEAPSIZE": "256"},
		4096: {"env:HADOOP_HEAPSIZE": "256", "env:HADOOP_HEAPSIZE_MAX": "4g"},
		1024: {"env:HADOOP_HEAPSIZE": "256", "env:HADOOP_OPTS": "-Xmx512m", "env:HADOOP_CLIENT_OPTS": "-Xmx1G -Da=b"},
	} {
		if got := newCatalog(emptySnapshot(), &session{fresh: fresh}, Options{}).Settings.ServerHeapMB(); got != want {
			t.Errorf("%v: %d MB, want %d", fresh, got, want)
		}
	}
}
