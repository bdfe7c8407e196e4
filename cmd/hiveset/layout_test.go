package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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

func TestImportsGoOneWay(t *testing.T) {
	barred := map[string]*regexp.Regexp{
		"cmd/hiveset/":    regexp.MustCompile(`/hive/facts"`),
		"hive/":           regexp.MustCompile(`/hiveset/(rules|templates)`),
		"rules/report/":   regexp.MustCompile(`/hiveset/(rules|templates)`),
		"rules/internal/": regexp.MustCompile(`/hive/(facts|hs2|listing)"|/hiveset/templates|^"(os|net)["/]`),
	}
	eachSourceFile(t, func(path string, file *ast.File) {
		for dir, pattern := range barred {
			for _, imported := range file.Imports {
				if strings.HasPrefix(path, dir) && pattern.MatchString(imported.Path.Value) {
					t.Errorf("%s imports %s", path, imported.Path.Value)
				}
			}
		}
	})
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
