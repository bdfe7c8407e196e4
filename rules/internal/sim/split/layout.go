package split

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"unicode/utf16"
)

// layout is pieces whose places are known. Its methods return tasks as lists
// of indexes into pieces.
type layout struct {
	hosts  []host
	pieces []piece
}

type host struct{ name, rack string }

type piece struct {
	size  int64
	hosts []int32 // indexes into layout.hosts; none for an empty file
}

// queue is the pieces on one node or rack that it has not yet passed over.
type queue struct {
	name   string
	pieces []int32
}

func hostName(h host) string { return h.name }

func rackName(h host) string { return h.rack }

// queues lists the pieces by place, and the places as they first appear. Pieces
// on no host go to the place called nowhere, unless that is "".
func (l layout) queues(place func(host) string, nowhere string) []*queue {
	var all []*queue
	byName := map[string]*queue{}
	find := func(name string) *queue {
		if byName[name] == nil {
			byName[name] = &queue{name: name}
			all = append(all, byName[name])
		}
		return byName[name]
	}
	byHost := make([]*queue, len(l.hosts))
	for i, p := range l.pieces {
		if len(p.hosts) == 0 && nowhere != "" {
			find(nowhere).push(int32(i))
		}
		for _, h := range p.hosts {
			if byHost[h] == nil {
				byHost[h] = find(place(l.hosts[h]))
			}
			byHost[h].push(int32(i))
		}
	}
	return all
}

func (q *queue) push(piece int32) {
	if n := len(q.pieces); n == 0 || q.pieces[n-1] != piece {
		q.pieces = append(q.pieces, piece)
	}
}

// inHashOrder sorts queues as a java.util.HashMap of their names is walked: by
// bucket, then by arrival. Java reorders a bucket of more than eight names,
// which takes names chosen to collide.
func inHashOrder(queues []*queue) []*queue {
	buckets := uint32(16)
	for len(queues) > int(buckets/4*3) {
		buckets *= 2
	}
	bucket := make(map[*queue]uint32, len(queues))
	for _, q := range queues {
		var hash uint32
		for _, unit := range utf16.Encode([]rune(q.name)) {
			hash = 31*hash + uint32(unit)
		}
		bucket[q] = (hash ^ hash>>16) % buckets
	}
	slices.SortStableFunc(queues, func(a, b *queue) int { return cmp.Compare(bucket[a], bucket[b]) })
	return queues
}

// Bounds on the work of extraTasks, which keep it near a millisecond a call on
// a cluster of a hundred nodes.
const (
	mostSampledPools     = 16
	mostSampledNodes     = 4096
	samplePiecesPerNode  = 32
	mostSampledReplicas  = 8
	sampledRoundsOfTasks = 2
)

// extraTasks estimates how many more tasks the cluster makes than one node
// would. It runs the real algorithm on a sample of equal pieces placed at
// random. Only the last rounds leave undersized tasks, so the sample is short.
func extraTasks(pieces, bytes, taskBytes int64, cl Cluster, algorithm func(layout) [][]int32) int64 {
	nodes := min(cl.Nodes, mostSampledNodes)
	if enough := times(int64(sampledRoundsOfTasks*nodes), taskBytes); bytes > enough {
		pieces, bytes = truncate(float64(pieces)*float64(enough)/float64(bytes)), enough
	}
	pieces = min(pieces, int64(samplePiecesPerNode*nodes))
	if pieces == 0 {
		return 0
	}
	sample := make([]piece, pieces)
	for i := range sample {
		sample[i].size = max(1, bytes/pieces)
	}
	random := rand.New(rand.NewPCG(1, 1))
	onOne := len(algorithm(scatter(sample, 1, 1, 1, random)))
	replicas := min(positiveOr(cl.Replication, defaultReplication), mostSampledReplicas)
	return int64(len(algorithm(scatter(sample, nodes, positiveOr(cl.Racks, 1), replicas, random))) - onOne)
}

// scatter places each piece at random as HDFS does: the second replica on another
// rack than the first, and the third beside the second. Neighbours by name share a rack.
func scatter(pieces []piece, nodes, racks, replicas int, random *rand.Rand) layout {
	l := layout{hosts: make([]host, nodes), pieces: pieces}
	racks, replicas = min(racks, nodes), min(replicas, nodes)
	rackOf := func(node int32) int { return int(node) * racks / nodes }
	for i := range l.hosts {
		l.hosts[i] = host{"node" + strconv.Itoa(i), "/rack" + strconv.Itoa(rackOf(int32(i)))}
	}
	// first returns a rack's first node.
	first := func(rack int) int { return (rack*nodes + racks - 1) / racks }
	places := make([]int32, 0, replicas*len(pieces))
	for i := range pieces {
		own := places[len(places):]
		for len(own) < replicas {
			from, to := 0, nodes
			if racks > 1 && len(own) == 2 {
				if rack := rackOf(own[1]); first(rack+1)-first(rack) > 1 {
					from, to = first(rack), first(rack+1)
				}
			}
			node := int32(from + random.IntN(to-from))
			if !slices.Contains(own, node) && (racks == 1 || len(own) != 1 || rackOf(node) != rackOf(own[0])) {
				own = append(own, node)
			}
		}
		pieces[i].hosts, places = own, places[:len(places)+replicas]
	}
	return l
}
