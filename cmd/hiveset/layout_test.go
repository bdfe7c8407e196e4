package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// eachSourceFile parses the product's own code: no tests, test servers or measuring commands.
func eachSourceFile(t *testing.T, visit func(path string, file *ast.File)) {
	t.Helper()
	outside := regexp.MustCompile(`_test\.go$|/testdata/|^hive/hivetest/|^cmd/(lab|hiveset/demo)/`)
	err := fs.WalkDir(os.DirFS("../.."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || outside.MatchString(path) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+path, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func eachString(t *testing.T, visit func(path, text string)) {
	t.Helper()
	eachSourceFile(t, func(path string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				visit(path, text)
			}
		}
	})
}

// layers is the picture in docs/development/architecture.md, from the bottom up. A package may import those
// of earlier rows. One that is not listed goes with the nearest listed package above its directory.
var layers = [][]string{
	{"hive/conf", "hive/internal/lex", "hive/internal/spelling"},
	{"hive/internal/clause"},
	{"hive/script/hql"},
	{"hive/internal/build", "hive/script"},
	{"hive"},
	{"hive/warehouse", "hive/internal/ls", "hive/internal/relay"},
	{"hive/hs2"},
	{"hive/listing", "hive/facts/internal/schema", "hive/facts/internal/expr"},
	{"hive/facts/internal/formula"},
	{"hive/facts/internal/explain", "hive/facts/internal/cluster", "hive/facts/internal/jar"},
	{"hive/facts/internal/catalog"},
	{"hive/facts/internal/state"},
	{"hive/facts/internal/standin", "hive/facts/internal/count"},
	{"hive/facts/internal/verdict"},
	{"hive/facts/internal/plan"},
	{"hive/facts"},
	{"hive/relay"},
	{"rules/report", "rules/internal/storage", "rules/internal/build"},
	{"rules/internal/sim"},
	{"rules/internal/tune"},
	{"rules", "rules/internal/audit", "rules/internal/gate", "rules/internal/trend"},
	{"templates"},
	{"rules/checker"},
	{"cmd/hiveset"},
}

// layerOf returns the listed package that a directory goes with, and its row.
func layerOf(dir string) (string, int) {
	for ; dir != "."; dir = path.Dir(dir) {
		if row := slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, dir) }); row >= 0 {
			return dir, row
		}
	}
	return "", len(layers)
}

func eachImport(t *testing.T, visit func(file, imported string)) {
	t.Helper()
	eachSourceFile(t, func(name string, file *ast.File) {
		for _, imported := range file.Imports {
			visit(name, strings.Trim(imported.Path.Value, `"`))
		}
	})
}

func TestImportsGoOneWay(t *testing.T) {
	eachImport(t, func(file, imported string) {
		if dir, ours := strings.CutPrefix(imported, "github.com/hiveset/hiveset/"); ours {
			from, above := layerOf(path.Dir(file))
			if to, below := layerOf(dir); to != from && below >= above {
				t.Errorf("%s imports %s", file, dir)
			}
		}
	})
}

func TestNothingPassesADoorBy(t *testing.T) {
	barred := map[string]*regexp.Regexp{
		"cmd/hiveset/":    regexp.MustCompile(`/hive/(facts|script)$|/rules/internal/`),
		"rules/internal/": regexp.MustCompile(`/hive/(facts|hs2|listing|relay)$|^(os|net)($|/)`),
		"templates/":      regexp.MustCompile(`/hive/(facts|hs2|listing|relay|script)$`),
	}
	eachImport(t, func(file, imported string) {
		for dir, pattern := range barred {
			if strings.HasPrefix(file, dir) && pattern.MatchString(imported) {
				t.Errorf("%s imports %s", file, imported)
			}
		}
	})
}

func TestArchitectureDrawsEachPackage(t *testing.T) {
	page := fileText(t, "../../docs/development/architecture.md")
	for _, dir := range slices.Concat(layers...) {
		if !regexp.MustCompile(`\b` + path.Base(dir) + `\b`).MatchString(page) {
			t.Errorf("the page lacks %s", dir)
		}
	}
}

// A struct's unexported fields are its state. Those that it exports are data, as in a report.
func TestNoTypeDoesEverything(t *testing.T) {
	const mostMethods, mostFields = 40, 15
	methods := map[string]int{}
	eachSourceFile(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv != nil {
					methods[path.Dir(name)+"."+strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*")]++
				}
			case *ast.TypeSpec:
				// All but five of the fields of sim.mapInput are set once.
				if n := unexportedFields(node.Type); n > mostFields && node.Name.Name != "mapInput" {
					t.Errorf("%s in %s has %d fields of state", node.Name, name, n)
				}
			}
		}
	})
	for name, n := range methods {
		if n > mostMethods {
			t.Errorf("%s has %d methods", name, n)
		}
	}
}

func unexportedFields(kind ast.Expr) (n int) {
	if structure, ok := kind.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			n += len(slices.DeleteFunc(slices.Clone(field.Names), (*ast.Ident).IsExported))
		}
	}
	return n
}

func TestOnlyTheMigrationReadsASnapshotsAge(t *testing.T) {
	readers := map[string]bool{}
	eachSourceFile(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if test, ok := node.(*ast.BinaryExpr); ok && strings.HasSuffix(types.ExprString(test.X), ".Revision") {
				readers[name] = true
			}
		}
	})
	if len(readers) != 1 || !readers["hive/facts/internal/catalog/migrate.go"] {
		t.Errorf("it is read in %v", readers)
	}
}

func TestEachKeyIsNamedOnce(t *testing.T) {
	key, named := regexp.MustCompile(`^(hive|mapred|mapreduce|tez|dfs|textinputformat)(\.[\w-]+)+$`), map[string]string{}
	eachString(t, func(path, text string) {
		if first, again := named[text]; again {
			t.Errorf("%s is named in %s and in %s", text, first, path)
		} else if key.MatchString(text) {
			named[text] = path
		}
	})
	if named["hive.exec.max.created.files"] == "" {
		t.Error("the walk missed hive/conf")
	}
}

func TestSQLIsBuiltInOnePlace(t *testing.T) {
	sql := regexp.MustCompile(`^(SELECT (%|$)|(SHOW|DESCRIBE|EXPLAIN|ALTER|INSERT|CREATE|DROP|LOAD|USE|SET|RESET) |dfs -)`)
	builders, found := regexp.MustCompile(`^(hive/script/hql|(hive|rules)/internal/build)/`), 0
	eachString(t, func(path, text string) {
		if !sql.MatchString(text) {
			return
		}
		if found++; !builders.MatchString(path) {
			t.Errorf("%s builds %q", path, text)
		}
	})
	if found == 0 {
		t.Error("the walk missed hive/script/hql")
	}
}

func TestTemplatesNameNoRule(t *testing.T) {
	paths, _ := filepath.Glob("../../templates/*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if match := regexp.MustCompile(`\.Rule *(==|!=|\]|"\w)`).Find(text); match != nil && !strings.HasSuffix(path, "_test.go") {
			t.Errorf("%s has %s", path, match)
		}
	}
}
