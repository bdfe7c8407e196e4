package split

import "slices"

// defaultRack is where Hadoop puts a block that is on no host.
const defaultRack = "/default-rack"

// combining is CombineFileInputFormat at work on one pool.
type combining struct {
	layout
	sizes CombineSizes
	taken []bool
	tasks [][]int32
}

// combine fills tasks from each node in turn, then from each rack, then from
// whatever is left. The sizes are those in force.
func (l layout) combine(s CombineSizes) [][]int32 {
	c := combining{layout: l, sizes: s, taken: make([]bool, len(l.pieces))}
	c.byNode()
	rest := queue{pieces: c.byRack()}
	for _, p := range rest.pieces {
		c.taken[p] = false
	}
	for len(rest.pieces) > 0 {
		task, _ := c.draw(&rest)
		c.accept(task)
	}
	return c.tasks
}

// byNode allows an undersized task only to a node that has no other.
func (c *combining) byNode() {
	nodes := inHashOrder(c.queues(hostName, ""))
	for firstRound := true; len(nodes) > 0; firstRound = false {
		for _, node := range nodes {
			task, bytes := c.draw(node)
			if bytes >= c.sizes.Max || firstRound && c.sizes.Node > 0 && bytes >= c.sizes.Node {
				c.accept(task)
			}
		}
		nodes = withoutEmpty(nodes)
	}
}

// byRack returns the pieces of the racks whose last task was too small.
func (c *combining) byRack() (overflow []int32) {
	for racks := inHashOrder(c.queues(rackName, defaultRack)); len(racks) > 0; racks = withoutEmpty(racks) {
		for _, rack := range racks {
			task, bytes := c.draw(rack)
			if bytes >= c.sizes.Max || c.sizes.Rack > 0 && bytes >= c.sizes.Rack {
				c.accept(task)
			} else {
				markTaken(c.taken, task)
				overflow = append(overflow, task...)
			}
		}
	}
	return overflow
}

// draw passes over the queue until its free pieces reach the maximum.
func (c *combining) draw(q *queue) (task []int32, bytes int64) {
	for ; len(q.pieces) > 0 && bytes < c.sizes.Max; q.pieces = q.pieces[1:] {
		if p := q.pieces[0]; !c.taken[p] {
			task, bytes = append(task, p), plus(bytes, c.pieces[p].size)
		}
	}
	return task, bytes
}

func (c *combining) accept(task []int32) {
	markTaken(c.taken, task)
	c.tasks = append(c.tasks, task)
}

func markTaken(taken []bool, task []int32) {
	for _, p := range task {
		taken[p] = true
	}
}

func withoutEmpty(queues []*queue) []*queue {
	return slices.DeleteFunc(queues, func(q *queue) bool { return len(q.pieces) == 0 })
}
