package tune

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
	"github.com/hiveset/hiveset/rules/report"
)

// basis is what all of a script's statements are held against.
type basis struct {
	server  hive.Server
	goals   report.Goals
	assumed sim.Assumptions
	rules   []*Rule
	// lasting is true for a block that stays in force for the rest of its session.
	lasting bool
}

func newBasis(server hive.Server, goals report.Goals) *basis {
	return &basis{server: server, goals: goals.WithDefaults(), assumed: sim.DefaultAssumptions(), rules: all}
}

func (b *basis) model(job hive.Submission) sim.Model {
	assumed := &b.assumed
	if seen := float64(job.SeenSlots); seen > 0 {
		assumed = new(b.assumed)
		assumed.Slots.Expected, assumed.Slots.Low, assumed.Slots.High = seen, min(assumed.Slots.Low, seen), max(assumed.Slots.High, seen)
	}
	cluster := b.server.Cluster
	if b.server.Scheduler != nil {
		cluster = cluster.Or(b.server.Scheduler.Slots(job))
	}
	return sim.Model{Major: b.server.Version.Major(), Cluster: cluster, Assumptions: assumed, TargetFileBytes: b.goals.TargetFileBytes}
}

// spelling returns a key as a block writes it, and the server's refusal of it, if any.
func (b *basis) spelling(key *conf.Key) (string, hive.Refusal) {
	return b.server.Spelling(key, b.goals.ModernKeys)
}

func (b *basis) refuses(key *conf.Key) bool {
	_, refusal := b.spelling(key)
	return refusal != ""
}

// wantedMappers returns the user's figure, or else as many as can each have a
// target file's worth of input, up to the default.
func (b *basis) wantedMappers(bytes int64) int64 {
	if b.goals.TargetMappers > 0 {
		return b.goals.TargetMappers
	}
	return min(max(bytes/b.goals.TargetFileBytes, 1), b.defaultMappers())
}

// leastMappers returns how many of those must remain. More than can run at once save no time.
func (b *basis) leastMappers(s *statement) int64 {
	wanted := b.wantedMappers(s.input.Bytes / spareMappers)
	if cluster := b.model(s.Submission).Cluster; b.goals.TargetMappers == 0 && cluster.Slots > 0 {
		return min(wanted, int64(max(cluster.Slots, cluster.IdleSlots)))
	}
	return wanted
}

func (b *basis) defaultMappers() int64 { return int64(b.assumed.Mappers.Expected) }

// graded returns a severity as the user has it for the rule.
func (b *basis) graded(rule *Rule, severity report.Severity) report.Severity {
	if chosen, ok := b.goals.Severities[rule.Name]; ok && severity != report.None {
		return chosen
	}
	return severity
}
