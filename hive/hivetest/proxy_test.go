package hivetest

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

func echoServer(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	jvm.Require(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.Copy(conn, conn)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestProxyFaults(t *testing.T) {
	const message = "one two three"
	for name, tc := range map[string]struct {
		fault   Fault
		want    string
		strikes int
	}{
		"none":                 {Fault{}, message, 0},
		"request never sent":   {Fault{Request: "four", Effect: Cut}, message, 0},
		"cut at once":          {Fault{Effect: Cut}, "", 1},
		"cut after bytes":      {Fault{Bytes: 5, Effect: Cut}, "one t", 1},
		"cut after a reply":    {Fault{Request: "one", Reply: "two", Bytes: 2, Effect: Cut}, "one two t", 1},
		"silence after a word": {Fault{Reply: "one", Effect: Silence}, "one", 1},
		"garbage":              {Fault{Effect: Garbage}, garbage, 1},
	} {
		t.Run(name, func(t *testing.T) {
			proxy := NewProxy(t, echoServer(t))
			proxy.Inject(tc.fault)
			conn, err := net.Dial("tcp", proxy.Addr())
			jvm.Require(t, err)
			defer conn.Close()
			_, err = io.WriteString(conn, message)
			jvm.Require(t, err)

			got := make([]byte, len(tc.want))
			if _, err := io.ReadFull(conn, got); err != nil || string(got) != tc.want {
				t.Fatalf("read %q, %v; want %q", got, err, tc.want)
			}
			wantEnd := io.EOF
			if tc.fault.Effect != Cut || tc.strikes == 0 {
				wantEnd = os.ErrDeadlineExceeded
				jvm.Require(t, conn.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
			}
			if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, wantEnd) {
				t.Errorf("then read %v, want %v", err, wantEnd)
			}
			if proxy.Strikes() != tc.strikes || proxy.Sent() != message {
				t.Errorf("%d strikes after %q, want %d after %q", proxy.Strikes(), proxy.Sent(), tc.strikes, message)
			}
		})
	}
}

func TestFaultFindsTextAcrossChunks(t *testing.T) {
	trigger := newTrigger(Fault{Reply: "two", Bytes: 2, Effect: Cut})
	got := ""
	for _, c := range []byte("one two three") {
		passed, effect := trigger.filterReply([]byte{c})
		if got += string(passed); effect == Cut {
			break
		}
	}
	if got != "one two t" {
		t.Errorf("relayed %q", got)
	}
}
