package hive

import "cmp"

// Cluster is what is known of the machines behind a server; 0 is unknown.
type Cluster struct {
	// Nodes counts the DataNodes, and Racks their racks.
	Nodes int `json:"nodes,omitempty"`
	Racks int `json:"racks,omitempty"`
	// Slots is how many tasks Tez can run at once.
	Slots int `json:"slots,omitempty"`
}

// Or returns the cluster with each unknown taken from another.
func (c Cluster) Or(other Cluster) Cluster {
	return Cluster{cmp.Or(c.Nodes, other.Nodes), cmp.Or(c.Racks, other.Racks), cmp.Or(c.Slots, other.Slots)}
}
