package tune

import (
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

var openOrder = &Rule{
	Name:    "open-order",
	Summary: "say where the SQL gives no order, so that other tasks may give another of its answers",
	check:   checkOpenOrder,
}

func checkOpenOrder(p *checkPass) {
	s := p.statement
	cause := s.Traits.Relies[hql.OnOpenOrder]
	if cause == "" || s.Traits.SortedWithin || s.Job == nil || len(s.Job.Plan.Stages) == 0 {
		return
	}
	remedy := "put ORDER BY in its window"
	switch cause {
	case "LIMIT":
		remedy = "put ORDER BY before it"
	case "collect_list()", "collect_set()":
		remedy = "wrap it in sort_array()"
	}
	p.report(note{
		severity: report.Info, notice: p.forecast.retuned(),
		message: cause + " is given no order, so its result may change with the tasks, the engine and the day's files",
		remedy:  "if that matters, " + remedy,
	})
}
