package hivetest

import (
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

//go:embed maven java
var assets embed.FS

// toolchain is a JDK and the jars of one Hive release.
type toolchain struct {
	version   Version
	java      string
	javac     string
	classpath string
}

// HadoopJava returns a java executable and a class path holding that release's Hive,
// Hadoop, Tez and ZooKeeper. Drivers that reflect on the JDK also need JVMFlags.
func HadoopJava(t testing.TB, v Version) (java, classpath string) {
	t.Helper()
	skipIfShort(t)
	tools, err := resolve(v)
	require(t, err)
	return tools.java, tools.classpath
}

// CompileJava compiles every .java file in sources against HadoopJava's class path
// and returns the directory of classes, which is cached and must not be changed.
func CompileJava(t testing.TB, v Version, sources fs.FS) (classDir string) {
	t.Helper()
	skipIfShort(t)
	tools, err := resolve(v)
	require(t, err)
	classDir, err = tools.compile(sources)
	require(t, err)
	return classDir
}

func resolve(v Version) (toolchain, error) {
	v, err := ParseVersion(string(v))
	if err != nil {
		return toolchain{}, err
	}
	javac, err := findJavac(v)
	if err != nil {
		return toolchain{}, err
	}
	classpath, err := resolveJars("hive" + v.major())
	return toolchain{v, filepath.Join(filepath.Dir(javac), "java"), javac, classpath}, err
}

// findJavac picks the JDK: Hive 1 to 3 cast the system class loader in a way that only Java 8 allows.
func findJavac(v Version) (string, error) {
	if v == Hive4 {
		return lookPath("javac", "the live tests need JDK 17 and Maven (apt-get install openjdk-17-jdk-headless maven)")
	}
	if home := os.Getenv("HIVESET_JAVA8_HOME"); home != "" {
		return exec.LookPath(filepath.Join(home, "bin", "javac"))
	}
	dir, err := cached("jdk8", nil, func(dir string) error {
		return installFromConda(dir, "openjdk=8", "Hive 1 to 3 need it, or a JDK 8 in HIVESET_JAVA8_HOME")
	})
	return filepath.Join(dir, "env", "bin", "javac"), err
}

func (tc toolchain) compile(sources fs.FS) (string, error) {
	inputs := []string{tc.javac, tc.classpath}
	var files []string
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if strings.HasSuffix(path, ".java") {
			files = append(files, path)
		}
		text, err := fs.ReadFile(sources, path)
		inputs = append(inputs, path, string(text))
		return err
	})
	if err != nil {
		return "", err
	}
	return cached("classes", inputs, func(dir string) error {
		// Other files come along as resources.
		if err := os.CopyFS(dir, sources); err != nil {
			return err
		}
		flags := []string{"-J" + quickJIT, "-nowarn", "-proc:none", "-encoding", "UTF-8", "-d", "."}
		cmd := exec.Command(tc.javac, slices.Concat(flags, files)...)
		cmd.Dir, cmd.Env = dir, javaEnv(tc.classpath)
		return run(cmd)
	})
}

// resolveWith also puts this package's own Java modules at the head of the class path.
func resolveWith(v Version, modules ...string) (toolchain, error) {
	tools, err := resolve(v)
	if err != nil {
		return tools, err
	}
	return tools.with(modules...)
}

func (tc toolchain) with(modules ...string) (toolchain, error) {
	for _, module := range modules {
		sources, err := fs.Sub(assets, "java/"+module)
		if err != nil {
			return tc, err
		}
		classes, err := tc.compile(sources)
		if err != nil {
			return tc, err
		}
		tc.classpath = joinClasspath(classes, tc.classpath)
	}
	return tc, nil
}

func joinClasspath(entries ...string) string {
	return strings.Join(entries, string(os.PathListSeparator))
}
