package conf_test

import (
	"testing"

	"github.com/hiveset/hiveset/hive/conf"
)

func TestEverySpellingFindsItsKey(t *testing.T) {
	for _, key := range conf.Tunable {
		for _, spelling := range key.Spellings(true) {
			if conf.Lookup(spelling) != key {
				t.Errorf("%s does not find %s", spelling, key.Name)
			}
		}
		if err := key.Check(key.Default); err != nil {
			t.Errorf("%s: default: %v", key.Name, err)
		}
	}
	if conf.Lookup("MAPRED.max.split.size") != nil {
		t.Error("keys are case-sensitive")
	}
}

func TestBlockSizesTakeUnits(t *testing.T) {
	for text, want := range map[string]int64{"1048576": 1048576, "256m": 268435456, "32M": 33554432, "1g": 1073741824, "": 134217728, "many": 134217728} {
		if got := (conf.Values{conf.BlockSize.Name: text}).BlockBytes(conf.BlockSize); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestSecretsAreKnownByName(t *testing.T) {
	for name, want := range map[string]bool{
		"javax.jdo.option.ConnectionPassword": true, "fs.s3a.secret.key": true, "pw": true, "db_pw": true, "fs.access.keyId": true, "API_TOKEN": true,
		"day": false, "upward": false, "mapred.max.split.size": false,
	} {
		if conf.IsSecret(name) != want {
			t.Errorf("IsSecret(%q) is %t", name, !want)
		}
	}
}
