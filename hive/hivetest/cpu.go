package hivetest

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// CPU is the seconds of processor time that the parts of a cluster have used.
type CPU struct {
	Server float64 `json:"server"` // HiveServer2 and its metastore
	HDFS   float64 `json:"hdfs"`
	YARN   float64 `json:"yarn"` // the ResourceManager, NodeManagers and history server
	// Containers are application masters and tasks, from the start of each JVM to its end.
	Containers float64 `json:"containers"`
}

// Total sums the parts.
func (c CPU) Total() float64 { return c.Server + c.HDFS + c.YARN + c.Containers }

// Since returns what was used after an earlier reading.
func (c CPU) Since(earlier CPU) CPU {
	return CPU{c.Server - earlier.Server, c.HDFS - earlier.HDFS, c.YARN - earlier.YARN, c.Containers - earlier.Containers}
}

// IdleCPU waits until no container runs, and returns what a server on YARN and its cluster have used so far.
// Containers of a cluster are counted from the first call on. It needs Linux, and this process to have no other child.
func (s *Server) IdleCPU(ctx context.Context) (CPU, error) {
	// A container that YARN kills outlives its shell. As our child, it keeps its figures in /proc after its end.
	if err := adoptOrphans(); err != nil {
		return CPU{}, err
	}
	for ctx.Err() == nil {
		if s.Containers() == 0 {
			if used, idle := s.readCPU(); idle {
				return used, nil
			}
		}
		time.Sleep(500 * time.Millisecond)
	}
	return CPU{}, ctx.Err()
}

func (s *Server) readCPU() (used CPU, idle bool) {
	daemons := map[int]*float64{
		s.jvm.Process.Pid: &used.Server, s.yarn.HDFS.jvm.Process.Pid: &used.HDFS, s.yarn.jvm.Process.Pid: &used.YARN,
	}
	idle = true
	children := processesByParent()
	for family := children[os.Getpid()]; len(family) > 0; family = family[1:] {
		p := family[0]
		family = append(family, children[p.id]...)
		switch part := daemons[p.id]; part {
		case nil:
			used.Containers, idle = used.Containers+p.seconds+p.childSeconds, idle && p.ended
		case &used.YARN:
			used.YARN, used.Containers = p.seconds, used.Containers+p.childSeconds
		default:
			*part = p.seconds + p.childSeconds
		}
	}
	return used, idle
}

type process struct {
	id    int
	ended bool
	// childSeconds are those of the children that it has waited for.
	seconds, childSeconds float64
}

func processesByParent() map[int][]process {
	// These are the places of the fields after the name in proc_pid_stat(5), whose times are in hundredths of a second.
	const state, parent, user, system, childUser, childSystem, ticks = 0, 1, 11, 12, 13, 14, 100
	children := map[int][]process{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		text, _ := os.ReadFile(path) // The process may have gone.
		fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
		if len(fields) <= childSystem {
			continue
		}
		number := func(field int) int {
			n, _ := strconv.Atoi(fields[field])
			return n
		}
		id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		children[number(parent)] = append(children[number(parent)], process{
			id, fields[state] == "Z", float64(number(user)+number(system)) / ticks, float64(number(childUser)+number(childSystem)) / ticks,
		})
	}
	return children
}
