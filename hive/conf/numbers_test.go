package conf

import "testing"

func TestNumbersAsJavaReadsThem(t *testing.T) {
	v := Values{GroupWaves.Name: "2.5f", MaxSplit.Name: "0x10000000", Reducers.Name: "-0X2"}
	if v.Float(GroupWaves) != 2.5 || v.Int(MaxSplit) != 268435456 || v.Int(Reducers) != -2 {
		t.Errorf("read %v, %d and %d", v.Float(GroupWaves), v.Int(MaxSplit), v.Int(Reducers))
	}
	for value, key := range map[string]*Key{"inf": GroupWaves, "1.7ff": GroupWaves, "0x": MaxSplit, "0b1": MaxSplit, "0x80000000": Reducers} {
		if key.Check(value) == nil {
			t.Errorf("%s=%s is accepted", key.Name, value)
		}
	}
}
