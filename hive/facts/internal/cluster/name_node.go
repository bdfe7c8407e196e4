package cluster

import (
	"bytes"
	"context"
	"errors"
	"math"

	"github.com/hiveset/hiveset/hive"
)

// topology counts the DataNodes in service and, since Hadoop 3.3.1, their racks.
func (c *client) topology(ctx context.Context, base string) (hive.Cluster, error) {
	state, err := getJSON[struct {
		Beans []struct{ NumLiveDataNodes, NumDecomLiveDataNodes int }
	}](ctx, c, base+"/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState")
	if err != nil {
		return hive.Cluster{}, err
	}
	if len(state.Beans) == 0 {
		return hive.Cluster{}, errNotHadoop
	}
	nodes := state.Beans[0].NumLiveDataNodes - state.Beans[0].NumDecomLiveDataNodes
	if nodes < 1 || nodes > math.MaxInt32 {
		return hive.Cluster{}, errors.New("it has no live DataNode")
	}
	racks, _ := c.get(ctx, base+"/topology") // Without them the range is a little wider.
	return hive.Cluster{Nodes: nodes, Racks: min(bytes.Count(racks, []byte("Rack: ")), nodes)}, nil
}
