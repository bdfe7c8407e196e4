package catalog

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/cluster"
)

// Discovery says which of the cluster's own services may be asked for its size.
type Discovery struct {
	// ResourceManager and NameNode replace the addresses in the server's settings.
	ResourceManager, NameNode string
	// Known is what need not be asked.
	Known hive.Cluster
	// ServerHosts are HiveServer2's, as host:port.
	ServerHosts []string
	// Getenv reads the KRB5 variables, and Note is told once if a service gives no answer.
	Getenv func(string) string
	Note   func(string)
}

// Check finds a bad address.
func (d Discovery) Check() error {
	_, err := d.request(nil)
	return err
}

func (d Discovery) request(settings map[string]string) (cluster.Request, error) {
	local := !slices.ContainsFunc(d.ServerHosts, func(address string) bool {
		host, _, _ := net.SplitHostPort(address)
		return !cluster.IsLoopback(host)
	})
	request := cluster.Request{
		Settings: settings, Getenv: d.Getenv,
		ResourceManagers: cluster.ResourceManagers(settings, local), NameNodes: cluster.NameNodes(settings, local),
	}
	for _, given := range []struct {
		flag, text string
		bases      *[]string
	}{{"--resource-manager", d.ResourceManager, &request.ResourceManagers}, {"--name-node", d.NameNode, &request.NameNodes}} {
		if given.text == "" {
			continue
		}
		base, err := cluster.ParseBase(given.text)
		if err != nil {
			return request, &Refusal{Message: given.flag + ": " + err.Error()}
		}
		*given.bases = []string{base}
	}
	if d.Known.Slots > 0 {
		request.ResourceManagers = nil
	}
	if d.Known.Nodes > 0 && d.Known.Racks > 0 {
		request.NameNodes = nil
	}
	return request, nil
}

// Discover begins to ask those services, once, beside whatever else the catalog
// is asked. Server waits for their answers, two seconds from now at most.
func (s *Settings) Discover(ctx context.Context, d Discovery) error {
	if s.session == nil || s.discovered != nil {
		return nil
	}
	request, err := d.request(s.session.fresh)
	if err != nil {
		return err
	}
	answers := make(chan cluster.Result, 1)
	go func() { answers <- cluster.Ask(ctx, request) }()
	s.discovered = sync.OnceFunc(func() {
		result := <-answers
		s.known.Server.Cluster, s.known.Server.Queues = result.Cluster, result.Scheduler
		if len(result.Failures) > 0 && ctx.Err() == nil {
			d.Note("ranges are wider, since the cluster's size is not known: " + strings.Join(result.Failures, "; ") +
				" (give --slots, --nodes and --racks, or --no-discovery)")
		}
	})
	return nil
}
