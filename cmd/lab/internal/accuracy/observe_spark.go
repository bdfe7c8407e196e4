package accuracy

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	sparkSplit = regexp.MustCompile(`HadoopRDD: Input split: (.*)`)
	// The first stage to be submitted after another has finished is the first that reduces.
	sparkReducers = regexp.MustCompile(`(?s)ShuffleMapStage \d+ [^\n]* finished in.*?Submitting (\d+) missing tasks`)
)

// sparkStages reads Spark's jobs from the log, since the server records only those of MapReduce and Tez.
func sparkStages(log, database string) (stages []stage) {
	own := "/" + database + ".db/"
	for _, job := range strings.Split(log, "DAGScheduler: Got job ")[1:] {
		s := stage{
			TableMappers: countMatches(sparkSplit, job, "/src.db/"), TargetFiles: countMatches(fileOpened, job, own),
			Mappers: int(countMatches(sparkSplit, job, "")), Merge: countMatches(sparkSplit, job, own) > 0,
		}
		if match := sparkReducers.FindStringSubmatch(job); match != nil {
			s.Reducers, _ = strconv.Atoi(match[1])
		}
		stages = append(stages, s)
	}
	return stages
}
