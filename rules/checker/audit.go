package checker

import (
	"context"
	"fmt"

	"github.com/hiveset/hiveset/rules/internal/audit"
	"github.com/hiveset/hiveset/rules/report"
)

// Audit ranks the tables of some databases, or of all, by their small files,
// and plans a repair. It changes nothing.
func (c *Checker) Audit(ctx context.Context, databases ...string) (_ *report.AuditReport, err error) {
	defer c.public(&err)
	if c.config.Offline {
		return nil, badInput("an audit needs a server or a snapshot")
	}
	goals, _, err := c.config.ResolveGoals()
	if err != nil {
		return nil, err
	}
	found, err := c.source.Warehouse(ctx, databases, withEngine(c.start), audit.Switches, c.config.Audited)
	if err != nil {
		return nil, err
	}
	if len(found.Unreadable) > 0 {
		c.config.Note(fmt.Sprintf("%d tables or databases could not be read; the report says why", len(found.Unreadable)))
	}
	return audit.Warehouse(found, goals, c.config.Audit), nil
}
