package tune

import (
	"strings"

	"github.com/hiveset/hiveset/rules/report"
)

var clientVariable = &Rule{
	Name:    "client-variable",
	Summary: "say when a variable came from this machine's environment, not the server's",
	check:   checkClientVariable,
}

func checkClientVariable(p *checkPass) {
	s := p.statement
	if len(s.ClientVariables) > 0 && !p.server.Assumed {
		p.report(note{
			severity: report.Info,
			message:  sprintf("%s came from the environment here; under Beeline the server looks in its own", strings.Join(s.ClientVariables, ", ")),
			remedy:   "pass the value with --hivevar",
		})
	}
}
