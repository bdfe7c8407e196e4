package expr

import (
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestLengthOf(t *testing.T) {
	for text, want := range map[string]string{
		"concat(upper(«0.a»), '--', «0.b»)":                     "{2 [{{0 a} 1} {{0 b} 1}] 0}",
		"repeat(md5(«0.a»), 4)":                                 "{128 [] 0}",
		"CASE WHEN ((«0.a» = 1)) THEN ('even') ELSE ('no') END": "{3 [] 0}",
		"substr(«0.a», 1, 10)":                                  "{10 [] 0}",
		"substr(«0.a», 1, 4000)":                                "{0 [{{0 a} 1}] 0}",
		"lpad(«0.a», 20, '0')":                                  "{20 [] 0}",
		"hex(«0.b»)":                                            "{0 [{{0 b} 2}] 0}",
		"get_json_object(«0.a», '$.id')":                        "{12 [] 0}",
		"concat_ws(',', «?1»)":                                  "{1 [] 1}",
		"lpad()":                                                "{0 [] 1}",
	} {
		value := hive.Expr{Text: text, Columns: []hive.Column{{Name: "a"}, {Name: "b"}}}
		if got := fmt.Sprint(LengthOf(value)); got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}
