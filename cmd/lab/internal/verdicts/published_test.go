package verdicts

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// Published figures rest on every statement and file that these seeds draw.
func TestSeedsDrawThePublishedScripts(t *testing.T) {
	digest := sha256.New()
	fmt.Fprintln(digest, analyzedFixture(), unanalyzedFixture())
	for _, version := range []hivetest.Version{hivetest.Hive2, hivetest.Hive3, hivetest.Hive4} {
		for _, seed := range []uint64{1, 2} {
			for index := range 300 {
				s := drawScript(version, seed, index)
				fmt.Fprintln(digest, s.Tables, s.urlTail, s.fault, s.Script)
			}
		}
	}
	if got, want := fmt.Sprintf("%.12x", digest.Sum(nil)), "5dbe50fbe4d58cf001c88884"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}
