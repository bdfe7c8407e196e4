package jvm

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const dependencyPlugin = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1"

// ResolveJars returns the class path of an embedded pom.
func ResolveJars(name string) (string, error) {
	pom, err := assets.ReadFile("maven/" + name + ".xml")
	if err != nil {
		return "", err
	}
	dir, err := Cached(name, []string{string(pom)}, func(dir string) error { return fetchJars(dir, pom) })
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(filepath.Join(dir, "lib"))
	jars := make([]string, len(entries))
	for i, entry := range entries {
		jars[i] = filepath.Join(dir, "lib", entry.Name())
	}
	return JoinClasspath(jars...), err
}

// fetchJars fills dir/lib, numbering the jars in class path order. They are kept here
// so that emptying Maven's repository does not break the cache.
func fetchJars(dir string, pom []byte) error {
	mvn, err := LookPath("mvn", "the live tests need Maven (apt-get install maven)")
	if err != nil {
		return err
	}
	lib := filepath.Join(dir, "lib")
	if err := errors.Join(os.Mkdir(lib, 0o750), os.WriteFile(filepath.Join(dir, "pom.xml"), pom, 0o600)); err != nil {
		return err
	}
	cmd := exec.Command(mvn, "--batch-mode", "--quiet", "-Dmaven.artifact.threads=16",
		dependencyPlugin+":build-classpath", "-Dmdep.outputFile=classpath")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "MAVEN_OPTS="+QuickJIT+" "+os.Getenv("MAVEN_OPTS"))
	if err := Run(cmd); err != nil {
		return err
	}
	classpath, err := os.ReadFile(filepath.Join(dir, "classpath"))
	if err != nil {
		return err
	}
	for i, jar := range filepath.SplitList(string(classpath)) {
		if filepath.Ext(jar) == ".pom" {
			continue
		}
		if err := linkOrCopy(jar, filepath.Join(lib, fmt.Sprintf("%03d-%s", i, filepath.Base(jar)))); err != nil {
			return err
		}
	}
	return nil
}

func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}
