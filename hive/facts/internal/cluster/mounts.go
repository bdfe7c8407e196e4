package cluster

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
)

func (s Settings) address(key string) *url.URL {
	address, err := url.Parse(s.get(key))
	if err != nil {
		return &url.URL{}
	}
	return address
}

// hdfs returns the default file system if that is an HDFS. Under viewfs it returns the one that holds the warehouse,
// or else any, since the members of a federation share their DataNodes. It returns nil if there is none.
func (s Settings) hdfs() *url.URL {
	fileSystem := s.address("fs.defaultFS")
	switch fileSystem.Scheme {
	case "hdfs":
		return fileSystem
	case "viewfs":
	default:
		return nil
	}
	table := "fs.viewfs.mounttable." + cmp.Or(fileSystem.Hostname(), s.get("fs.viewfs.mounttable.default.name.key"), "default") + "."
	warehouse := s.address(conf.WarehouseDir).Path + "/"
	var best *url.URL
	bestRank := -1
	for _, key := range slices.Sorted(maps.Keys(s)) {
		link, isLink := strings.CutPrefix(key, table+"link")
		if !isLink || s.address(key).Scheme != "hdfs" {
			continue
		}
		rank := 0
		if mount, named := strings.CutPrefix(link, "."); named && strings.HasPrefix(warehouse, strings.TrimSuffix(mount, "/")+"/") {
			rank = 2
		} else if link == "Fallback" || link == "MergeSlash" {
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = s.address(key), rank
		}
	}
	return best
}

// MountsNoHDFS reports a viewfs whose mount table leads to no NameNode, or is not among the settings.
func (s Settings) MountsNoHDFS() bool {
	return s.address("fs.defaultFS").Scheme == "viewfs" && s.hdfs() == nil
}
