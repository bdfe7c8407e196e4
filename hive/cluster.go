package hive

import "cmp"

// Cluster is what is known of the machines behind a server; 0 is unknown.
type Cluster struct {
	// Nodes counts the DataNodes, and Racks their racks.
	Nodes int `json:"nodes,omitempty"`
	Racks int `json:"racks,omitempty"`
	// Slots is how many tasks Tez can run at once.
	Slots int `json:"slots,omitempty"`
	// IdleSlots is how many it could run in an idle queue, where that is more.
	IdleSlots int `json:"idle_slots,omitempty"`
}

// Or returns the cluster with each unknown taken from another.
func (c Cluster) Or(other Cluster) Cluster {
	if c.Slots == 0 {
		c.Slots, c.IdleSlots = other.Slots, other.IdleSlots
	}
	c.Nodes, c.Racks = cmp.Or(c.Nodes, other.Nodes), cmp.Or(c.Racks, other.Racks)
	return c
}

// Submission is how a statement's jobs ask YARN for containers.
type Submission struct {
	// Queue is a path or its last part; "" is the default queue.
	Queue            string
	MasterMB, TaskMB int64
	// SeenSlots is what the mappers of an earlier run showed of the queue, or 0.
	SeenSlots int
	// OwnJVMs is true where each task is known to get a JVM of its own.
	OwnJVMs bool
}
