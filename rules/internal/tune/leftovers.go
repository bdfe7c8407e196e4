package tune

import (
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

// leftovers holds the values that earlier blocks have left in the session.
type leftovers map[*conf.Key]string

// forget drops the leftovers that the script has replaced since the statement before.
func (l leftovers) forget(s *statement) {
	for _, key := range s.Reassigned {
		delete(l, key)
	}
	for _, own := range s.Assignments {
		if !own.Bare && own.Rejection == "" {
			delete(l, conf.Lookup(own.Key))
		}
	}
}

// settlePass is one rule's turn at a statement's chosen block.
type settlePass struct {
	rule    *Rule
	tuned   *forecast
	block   *report.Block
	carried leftovers
}

// settle lets the rules amend a block, and then notes what it leaves in the session.
func (l leftovers) settle(tuned *forecast, block *report.Block) {
	s := tuned.statement
	if !s.runsJob() {
		return
	}
	for _, rule := range s.basis.rules {
		if rule.settle != nil {
			rule.settle(&settlePass{rule, tuned, block, l})
		}
	}
	for _, setting := range block.Settings {
		key := conf.Lookup(setting.Key)
		if value := tuned.settings.Text(key); value == s.Untuned.Text(key) {
			delete(l, key)
		} else {
			l[key] = value
		}
	}
}
