package conf

import "strings"

// storeBlockSizes gives, by scheme, the key for the block size that an object store's connector makes up.
var storeBlockSizes = map[string]*Key{
	"s3a": s3BlockSize, "s3": emrBlockSize, "s3n": emrBlockSize, "gs": gcsBlockSize,
	"abfs": abfsBlockSize, "abfss": abfsBlockSize, "wasb": wasbBlockSize, "wasbs": wasbBlockSize,
}

// StoreBlockSize returns the key that gives the block size at a location in an object store, and nil elsewhere.
func StoreBlockSize(location string) *Key {
	scheme, _, _ := strings.Cut(location, ":")
	return storeBlockSizes[scheme]
}
