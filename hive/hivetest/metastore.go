package hivetest

import (
	"path/filepath"
	"slices"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

const metastoreName = "metastore"

// schemaScripts names Hive's own Derby scripts that make each release's metastore, transaction tables included.
var schemaScripts = map[Version][]string{
	Hive1: {"hive-schema-1.2.0"},
	Hive2: {
		"hive-schema-1.2.0", "upgrade-1.2.0-to-2.0.0", "upgrade-2.0.0-to-2.1.0", "upgrade-2.1.0-to-2.2.0", "upgrade-2.2.0-to-2.3.0",
	},
	Hive3: {"hive-schema-3.1.0"},
	Hive4: {"hive-schema-4.0.0"},
}

// emptyMetastore returns a Derby database for servers to copy, which is much quicker than making one.
func emptyMetastore(tools jvm.Toolchain) (string, error) {
	archive, err := jvm.ResolveJars("schema")
	if err != nil {
		return "", err
	}
	scripts := schemaScripts[tools.Version]
	dir, err := jvm.Cached(metastoreName, append([]string{tools.Classpath, archive}, scripts...), func(dir string) error {
		return jvm.Run(tools.Command(dir, slices.Concat([]string{noSync, "hiveset.Schema", metastoreName, archive}, scripts)...))
	})
	return filepath.Join(dir, metastoreName), err
}

const noSync = "-Dderby.system.durability=test"

func metastoreSite(dir string) jvm.Site {
	return jvm.Site{"javax.jdo.option.ConnectionURL": "jdbc:derby:" + filepath.Join(dir, metastoreName)}
}
