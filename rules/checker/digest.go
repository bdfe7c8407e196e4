package checker

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

// digestOf names a statement as it is written, whatever its spacing, comments and
// letter case. A fault there has a name of its own, since it hides the whole script.
// Baselines hold digests, so this is a stored format.
func digestOf(statement string, fault report.Fault) string {
	// A short password could be found by trying, so none goes in. To a digest, access.keyId is none.
	secret := conf.IsSecret(strings.ReplaceAll(strings.ToLower(statement), "access.key", "access_key"))
	if command, ok := hql.ParseCommand(statement); ok && command.HasValue && secret {
		statement = command.Key
	} else if secret {
		statement = hql.MaskStrings(statement, "''")
	}
	plain := strings.Join(strings.Fields(strings.ToLower(hql.Fingerprint(conf.MaskLocations(statement)))), "")
	sum := sha256.Sum256([]byte(string(fault) + "\x00" + plain))
	return hex.EncodeToString(sum[:8])
}
