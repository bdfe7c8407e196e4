package accuracy

import (
	"embed"
	"regexp"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/conf"
)

// scale is all that differs between small jobs in local mode, and jobs on YARN at Hive's own sizes.
type scale struct {
	jobs []job
	// site is what the server takes for Hive's defaults, and recipe the fixed recipe of hand tuning. Both are SETs.
	site, recipe string
	predictions  []predictionGoal
}

// The sizes that hiveset and HDFS are told. YARN's target suits outputs of tens to hundreds of megabytes.
const (
	scaledBlockBytes    = 128 << 10
	scaledTargetBytes   = 256_000
	scaledMaxSplitBytes = 1 << 30 / 1000
	yarnTargetBytes     = 32 * megabyte
)

var (
	//go:embed *.hql
	files embed.FS

	scaledDown = scale{draw.Cards[job](files, "jobs.hql"), settings("scaled site"), settings("scaled recipe"), localGoals}
	fullSize   = scale{draw.Cards[job](files, "yarn_jobs.hql"), "", settings("recipe"), yarnGoals}

	setLine = regexp.MustCompile(`(?m)^SET (\S+?)=(.*);\n`)
)

func scaleOf(yarn bool) scale {
	if yarn {
		return fullSize
	}
	return scaledDown
}

// settings returns the SETs of a card in settings.hql.
func settings(name string) string {
	return draw.Named(draw.Cards[draw.Card](files, "settings.hql"), name).Script
}

func set(key, value string) string { return "SET " + key + "=" + value + ";\n" }

func pairsOf(sets string) (pairs []conf.Pair) {
	for _, match := range setLine.FindAllStringSubmatch(sets, -1) {
		pairs = append(pairs, conf.Pair{Key: match[1], Value: match[2]})
	}
	return pairs
}
