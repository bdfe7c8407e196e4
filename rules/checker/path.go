package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/listing"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// defaultClientHeap is the HADOOP_HEAPSIZE of Hadoop 1 and 2, rounded.
const defaultClientHeap = 1_000_000_000

// PathJob is a MapReduce job that reads a directory without Hive.
type PathJob struct {
	// Path is a local directory, or an hdfs:// URL.
	Path string
	// Listing, if not nil, gives the output of `hdfs dfs -ls -R`, and Path only names it.
	Listing io.Reader
	// ClientHeapBytes is the heap of the client that submits the job; 1 GB.
	ClientHeapBytes int64
	// Hadoop1 is true for a cluster with a JobTracker, and false for YARN.
	Hadoop1 bool
}

// SuggestPath returns the settings for such a job. It needs no HiveServer2.
func SuggestPath(ctx context.Context, config Config, job PathJob) (report.Suggestion, error) {
	config, err := config.completed()
	if err != nil {
		return report.Suggestion{}, err
	}
	goals, cluster, err := config.ResolveGoals()
	if err != nil {
		return report.Suggestion{}, err
	}
	config.Progress("listing " + job.Path)
	found, err := job.list(ctx, config)
	if err != nil {
		return report.Suggestion{}, err
	}
	if found.Files == 0 {
		return report.Suggestion{}, badInput("%s holds no file that Hadoop would read", job.Path)
	}
	result := tune.Plain(tune.PlainJob{
		Path: job.Path, Input: found.Contents, Subdirectories: found.Subdirectories,
		OnHDFS: found.OnHDFS, BlockBytes: found.BlockBytes,
		ClientHeapBytes: cmp.Or(max(job.ClientHeapBytes, 0), defaultClientHeap), Hadoop1: job.Hadoop1,
	}, cluster, goals)
	return report.Suggestion{Report: result, Block: result.Statements[0].Block}, nil
}

func (job PathJob) list(ctx context.Context, config Config) (found *listing.Listing, err error) {
	switch scheme, rest, isURL := strings.Cut(job.Path, "://"); {
	case job.Listing != nil:
		if found, err = listing.Read(job.Listing); err != nil {
			err = fmt.Errorf("%s: %w", job.Path, err)
		}
	case !isURL:
		found, err = listing.Local(ctx, strings.TrimPrefix(job.Path, "file:"))
	case strings.EqualFold(scheme, "file"):
		found, err = listing.Local(ctx, rest)
	case strings.EqualFold(scheme, "hdfs"):
		return listHDFS(ctx, config, job.Path)
	default:
		err = fmt.Errorf("cannot list %s:// itself: pipe `hdfs dfs -ls -R DIR` into --path -", scheme)
	}
	if err != nil {
		return nil, &InputError{Err: err}
	}
	return found, nil
}

func listHDFS(ctx context.Context, config Config, path string) (*listing.Listing, error) {
	o := &options{config: config}
	timeout := option(o, "timeout", config.Timeout, parseTimeout)
	if o.err != nil {
		return nil, o.err
	}
	found, err := listing.HDFS(ctx, path, cmp.Or(timeout, hs2.DefaultTimeout), config.getenv)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, listing.ErrNoNameNode) {
		return nil, &InputError{Err: err}
	}
	return found, err
}
