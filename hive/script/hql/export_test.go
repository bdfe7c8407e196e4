package hql

// The live test is in another package, since it imports build.
var (
	MustRead        = mustRead
	BlockEverything = blockEverything
	CheckStrings    = check[[]string]
)
