//go:build !linux

package hivetest

import "errors"

func adoptOrphans() error { return errors.New("a cluster's CPU is measured only on Linux") }
