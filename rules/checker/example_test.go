package checker_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
)

func Example() {
	ctx := context.Background()
	// A snapshot stands in for a server here. For a real one, give Config.URL.
	c, err := checker.Open(ctx, checker.Config{Snapshot: "../../cmd/hiveset/demo/snapshot.json"})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	text, _ := os.ReadFile("../../cmd/hiveset/demo/load.hql")
	result, err := c.Check(ctx, "load.hql", text)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, statement := range result.Statements {
		fmt.Printf("line %d creates %d files\n", statement.Line, statement.AsWritten.FilesCreated.Expected)
	}
	fmt.Println("fails as written:", result.FailsAsWritten(report.Error))
	fmt.Println("fails after tuning:", result.FailsAfterTuning(report.Error))
	// Output:
	// line 5 creates 144000 files
	// fails as written: true
	// fails after tuning: false
}
