package hive

import "slices"

// Shuffle is the input of a reduce stage.
type Shuffle struct {
	// Single is true where the plan fixes one reducer, as for ORDER BY.
	Single bool `json:"single,omitempty"`
	// Elastic is true where Tez's auto parallelism may change the count.
	Elastic bool `json:"elastic,omitempty"`
	// Optional is true for a join that Hive may yet run in the mappers.
	Optional bool `json:"optional,omitempty"`
	// EstimatedBytes is the optimizer's figure, from which Tez sizes reducers.
	EstimatedBytes int64  `json:"estimated_bytes"`
	Flows          []Flow `json:"flows"`
	// Routes has one entry for each flow, or none in a plan that is sketched or from an older snapshot.
	Routes  []Route `json:"routes,omitempty"`
	Purpose Purpose `json:"purpose,omitempty"`
}

// Purpose is what a shuffle is for, where that keeps its rows from being shared out.
type Purpose string

// The purposes. Any other shuffle has the empty one.
const (
	ForOrder    Purpose = "order"
	ForDistinct Purpose = "distinct"
	ForWindow   Purpose = "window"
	ForProduct  Purpose = "product"
)

// Route is how one input's rows are sent to a stage's reducers.
type Route struct {
	// Keys decide the reducer. Where they are all constant, every row goes to one.
	Keys []Expr `json:"keys,omitempty"`
	// Thinned is true where an aggregate or a LIMIT has cut the rows down, by an unknown factor.
	Thinned bool `json:"thinned,omitempty"`
	// Filtered is true where a filter or a join has dropped some of the table's rows.
	Filtered bool `json:"filtered,omitempty"`
	// SendsNull is false where rows without a key are dropped first.
	SendsNull bool `json:"sends_null,omitempty"`
}

// Redistributed returns the plan with a shuffle in front of an insert's sinks,
// which sends each target partition to at most fanout reducers (0: to all).
// It stands in for Hive's own plan where there is none to be had.
func (p *Plan) Redistributed(insert int, fanout int64, sorted, mapReduce bool) *Plan {
	out := &Plan{Scans: p.Scans, Stages: slices.Clone(p.Stages), StateInMappers: p.StateInMappers}
	sink, shuffle := Sink{Insert: insert, Sorted: sorted}, &Shuffle{Elastic: true}
	var spills []Spill
	job, lastJob, needsOwnJob := 0, 0, false
	for i, stage := range p.Stages {
		lastJob = max(lastJob, stage.Job)
		var flows []Flow
		out.Stages[i].Sinks = slices.DeleteFunc(slices.Clone(stage.Sinks), func(s Sink) bool {
			if s.Insert != insert {
				return false
			}
			sink.Types = s.Types
			for _, feed := range s.Feeds {
				flows = append(flows, feed.Flow)
				sink.Feeds = append(sink.Feeds, Feed{Flow: feed.Flow, Columns: feed.Columns, Filters: feed.Filters, Matches: feed.Matches, Lineage: feed.Lineage, Fanout: fanout})
			}
			return true
		})
		if len(flows) == 0 {
			continue
		}
		job, shuffle.Flows = stage.Job, append(shuffle.Flows, flows...)
		spills = append(spills, Spill{Stage: i, Flows: flows})
		// A MapReduce job has room for one shuffle.
		needsOwnJob = needsOwnJob || mapReduce && slices.ContainsFunc(p.Stages, func(s Stage) bool { return s.Job == job && s.Shuffle != nil })
	}
	if len(spills) == 0 {
		return p
	}
	if needsOwnJob {
		job = lastJob + 1
		for _, spill := range spills {
			out.Stages[spill.Stage].Sinks = append(out.Stages[spill.Stage].Sinks, Sink{Insert: NoInsert})
		}
		out.Stages = append(out.Stages, Stage{Name: "added map", Job: job, Spills: spills})
	}
	out.Stages = append(out.Stages, Stage{Name: "added reduce", Job: job, Shuffle: shuffle, Sinks: []Sink{sink}})
	return out
}
