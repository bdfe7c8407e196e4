package templates

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/hiveset/hiveset/rules/report"
)

// oasisSchema returns the SARIF 2.1.0 schema from go-sarif's source. That
// package's own validator takes only its own types, not the bytes that we write.
func oasisSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(strings.Split(string(source), "`")[1]))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFIsValid(t *testing.T) {
	schema := oasisSchema(t)
	faults := func(text string) []gojsonschema.ResultError {
		result, err := schema.Validate(gojsonschema.NewStringLoader(text))
		if err != nil {
			t.Fatal(err)
		}
		return result.Errors()
	}
	text := rendered(t, Check, "sarif", sampleReport(), Style{})
	if found := append(faults(text), faults(rendered(t, Check, "sarif", report.Report{}, Style{}))...); len(found) > 0 {
		t.Errorf("invalid SARIF: %v", found)
	}
	if len(faults(strings.Replace(text, `"level": "error"`, `"level": "fatal"`, 1))) == 0 {
		t.Error("the schema takes a level that SARIF does not have")
	}
	if strings.Count(text, `"ruleId"`) != 2 || !strings.Contains(text, `"uri": "jobs/a%20b,c.hql"`) {
		t.Errorf("want the two findings as written, with their path as a URI:\n%s", text)
	}
}
