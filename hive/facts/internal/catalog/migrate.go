package catalog

import (
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Lacks names the kinds of answer that a catalog has none of.
type Lacks struct {
	// Verdicts stands for Hive's verdicts on statements, and for plans over stand-ins.
	Verdicts bool
	// Files stands for plans under the settings of init files and of those that a script runs.
	Files bool
	// statistics is true where only some columns were asked about.
	statistics bool
}

// Lacks returns what it would be of no use to ask.
func (c *Catalog) Lacks() Lacks { return c.known.lacks }

// anyOtherKey stands in snapshot.Resets for the keys that package conf does not know.
const anyOtherKey = "*"

// migrate brings a snapshot of an earlier revision up to date. Plans are kept under digests of their
// questions, so those cannot be renamed: what no answer can be made for is left in lacks.
func (s *snapshot) migrate() {
	for name, view := range s.Views {
		// Level 1 was for the rounding of sums. The others kept only their first cause, which may have hidden any other.
		if v := view.Value; v != nil && v.Traits.Level > 1 {
			v.Traits.Traits = v.Traits.Relying(hql.OnUnknown, "the view "+name+", whose text the snapshot lacks,")
		}
	}
	if s.Revision < 2 {
		s.lacks.Verdicts, s.lacks.statistics, s.NearestKeys = true, true, nil
	}
	if s.Revision < 1 {
		s.lacks.Files = true
		// Its plans were made as if RESET cleared every key.
		s.Resets = map[string]bool{anyOtherKey: true}
		for _, key := range conf.All() {
			if !key.OnlySizes() {
				s.Resets[key.Name] = true
			}
		}
	}
}

// storedView is a view, whose reliances were a level in a snapshot of revision 2.
type storedView struct {
	Traits struct {
		hql.Traits
		Level int `json:"reliance,omitempty"`
	} `json:"traits,omitzero"`
	Reads     []string `json:"reads,omitempty"`
	Functions []string `json:"functions,omitempty"`
}
