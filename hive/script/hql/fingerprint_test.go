package hql

import "testing"

func TestFingerprint(t *testing.T) {
	got := Fingerprint(bom + "SELECT /*+ MAPJOIN(B) */ `A`,'X  y' -- note\r\n\tFROM Db.T /* c */ WHERE n>=1.5")
	check(t, "fingerprint", got, "select /*+ MAPJOIN(B) */ `A` , 'X  y' from db . t where n > = 1 . 5")
}
