package hive

// MostBytes bounds a size that is taken from outside, so that sums and
// multiples of sizes cannot overflow.
const MostBytes = 1 << 56

// Consistent reports whether the totals are possible, and match the list if
// there is one.
func (c Contents) Consistent() bool {
	var listed Contents
	for _, file := range c.List {
		if listed.Files, listed.Bytes = listed.Files+1, listed.Bytes+file.Bytes(); listed.Bytes < 0 {
			return false
		}
	}
	possible := c.Files >= 0 && c.Bytes >= 0 && c.Files <= MostBytes && c.Bytes <= MostBytes
	return possible && (c.List == nil || listed.Files == c.Files && listed.Bytes == c.Bytes)
}
