package hs2

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"path"
	"slices"
	"strings"

	"github.com/go-zookeeper/zk"
)

// instance is the record that each server of an active/passive group keeps.
type instance struct {
	ID       string `json:"registry.unique.id"`
	Internal []struct {
		Addresses []struct{ Host, Port string }
	}
	Transport      string `json:"hive.server2.transport.mode"`
	Port           string `json:"hive.server2.thrift.port"`
	HTTPPort       string `json:"hive.server2.thrift.http.port"`
	HTTPPath       string `json:"hive.server2.thrift.http.path"`
	SSL            string `json:"hive.server2.use.SSL"`
	QOP            string `json:"hive.server2.thrift.sasl.qop"`
	Authentication string `json:"hive.server2.authentication"`
	Principal      string `json:"hive.server2.authentication.kerberos.principal"`
}

// readLeader returns the active server of a group, or none while an election goes on.
// Hive adds to the namespace whether the servers sign in to ZooKeeper.
func readLeader(conn *zk.Conn, namespace string) (found []registration, err error) {
	for _, suffix := range []string{"", "-sasl", "-unsecure"} {
		if found, err = leaderUnder(conn, namespace+suffix); !errors.Is(err, zk.ErrNoNode) {
			break
		}
	}
	return found, err
}

func leaderUnder(conn *zk.Conn, root string) ([]registration, error) {
	election, instances := path.Join(root, "_LEADER"), path.Join(root, "instances")
	names, _, err := conn.Children(instances)
	if err != nil {
		return nil, err
	}
	candidates, _, err := conn.Children(election)
	if len(candidates) == 0 {
		return nil, unlessGone(err)
	}
	// ZooKeeper ends each name with its number in the queue, of fixed width. The first leads.
	turn := func(name string) string { return name[strings.LastIndexByte(name, '-')+1:] }
	leader, _, err := conn.Get(path.Join(election, slices.MinFunc(candidates, func(a, b string) int { return cmp.Compare(turn(a), turn(b)) })))
	if err != nil {
		return nil, unlessGone(err)
	}
	for _, name := range names {
		data, _, err := conn.Get(path.Join(instances, name))
		if unlessGone(err) != nil {
			return nil, err
		}
		var record instance
		if json.Unmarshal(data, &record) == nil && record.ID == string(leader) {
			return []registration{record.registration()}, nil
		}
	}
	return nil, nil
}

// unlessGone drops the error for a node whose server has just left.
func unlessGone(err error) error {
	if errors.Is(err, zk.ErrNoNode) {
		return nil
	}
	return err
}

// registration returns the record in the form that a server outside a group publishes.
func (i instance) registration() registration {
	name := serverNode
	if len(i.Internal) > 0 && len(i.Internal[0].Addresses) > 0 {
		name += net.JoinHostPort(i.Internal[0].Addresses[0].Host, i.Internal[0].Addresses[0].Port)
	}
	return registration{name, fmt.Sprintf(
		"transport.mode=%s;thrift.port=%s;thrift.http.port=%s;thrift.http.path=%s;use.SSL=%s;thrift.sasl.qop=%s;authentication=%s;authentication.kerberos.principal=%s",
		i.Transport, i.Port, i.HTTPPort, i.HTTPPath, i.SSL, i.QOP, i.Authentication, i.Principal)}
}
