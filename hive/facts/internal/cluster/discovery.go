// Package cluster asks a cluster's ResourceManager and NameNode how large it is.
// It sends nothing but GET requests, and no credential but a Kerberos ticket.
package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hiveset/hiveset/hive"
)

// Deadline bounds all of the asking.
const Deadline = 2 * time.Second

// Request says whom to ask. A service that has no address is not asked.
type Request struct {
	Settings Settings
	// ResourceManagers and NameNodes are base URLs, of which any one may answer.
	ResourceManagers, NameNodes []string
	// Getenv reads the KRB5 variables.
	Getenv func(string) string
}

// Result holds what was answered, whatever else failed.
type Result struct {
	Scheduler *Scheduler
	Cluster   hive.Cluster
	// Failures has one line for each service that gave no answer.
	Failures []string
}

// Ask returns within [Deadline].
func Ask(ctx context.Context, request Request) (result Result) {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	c := newClient(request.Getenv)
	defer c.http.CloseIdleConnections()

	var wait sync.WaitGroup
	var managerErr, nameNodeErr error
	wait.Go(func() { result.Scheduler, managerErr = firstAnswer(ctx, request.ResourceManagers, c.scheduler) })
	wait.Go(func() { result.Cluster, nameNodeErr = firstAnswer(ctx, request.NameNodes, c.topology) })
	wait.Wait()

	if result.Scheduler != nil {
		result.Scheduler.StepMB = request.Settings.containerStep()
	}
	if managerErr != nil {
		result.Failures = append(result.Failures, "the ResourceManager at "+managerErr.Error())
	}
	if nameNodeErr != nil {
		result.Failures = append(result.Failures, "the NameNode at "+nameNodeErr.Error())
	}
	return result
}

// firstAnswer asks all members of an HA set at once. If none answers, it returns the first one's fault.
func firstAnswer[T any](ctx context.Context, bases []string, ask func(context.Context, string) (T, error)) (none T, _ error) {
	type answer struct {
		value T
		err   error
		from  int
	}
	answers, faults := make(chan answer, len(bases)), make([]error, len(bases))
	for i, base := range bases {
		faults[i] = fmt.Errorf("%s did not answer within %v", base, Deadline)
		go func() {
			value, err := ask(ctx, base)
			answers <- answer{value, err, i}
		}()
	}
	for range bases {
		select {
		case <-ctx.Done(): // A silent KDC would outlast the context.
			return none, faults[0]
		case got := <-answers:
			if got.err == nil {
				return got.value, nil
			}
			if ctx.Err() == nil {
				faults[got.from] = fmt.Errorf("%s: %w", bases[got.from], got.err)
			}
		}
	}
	return none, cmp.Or(faults...)
}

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
