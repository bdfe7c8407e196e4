package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"

	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// standIn takes Beeline's place where no JVM may start. It prints logs and errors, but no rows.
// Our own client would not do: Beeline gives its settings as it opens a session, and reads each statement's log.
type standIn struct {
	address, login string
	configuration  map[string]string
	client         *hiveserver.TCLIServiceClient
	session        *hiveserver.TSessionHandle
}

func orExit[T any](value T, err error) T {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(2)
	}
	return value
}

func runStandIn() {
	b, flags := &standIn{configuration: map[string]string{}}, flag.NewFlagSet("beeline", flag.ExitOnError)
	address, user, password := flags.String("u", "", ""), flags.String("n", "", ""), flags.String("p", "", "")
	var first, script string
	flags.Func("w", "", func(file string) error { *password = string(orExit(os.ReadFile(file))); return nil })
	flags.Func("i", "", func(file string) error { first += "!run " + file + "\n"; return nil })
	flags.Func("f", "", func(file string) error { script += "!run " + file + "\n"; return nil })
	flags.Func("e", "", func(sql string) error { script += sql + "\n;"; return nil })
	flags.String("outputformat", "", "")
	flags.Bool("silent", false, "")
	for _, namespace := range []string{"hiveconf", "hivevar"} {
		flags.Func(namespace, "", func(pair string) error {
			key, value, _ := strings.Cut(pair, "=")
			b.configuration["set:"+namespace+":"+key] = value
			return nil
		})
	}
	_ = flags.Parse(os.Args[1:])
	url := orExit(hs2.ParseURL(cmp.Or(os.Getenv("BEELINE_URL_"+*address), *address)))
	for _, setting := range url.HiveConf {
		b.configuration["set:hiveconf:"+setting.Key] = setting.Value
	}
	b.address, b.login, b.configuration["use:database"] = url.Hosts[0], "\x00"+*user+"\x00"+*password, url.Database
	b.connect()
	b.run(first)
	ok := b.run(script)
	for typed := bufio.NewScanner(os.Stdin); script == ""; b.run(typed.Text()) {
		if fmt.Print("0: jdbc:hive2://> "); !typed.Scan() || typed.Text() == "!quit" {
			break
		}
	}
	if b.close(); !ok {
		os.Exit(2)
	}
}

func (b *standIn) connect() {
	conn := orExit(net.Dial("tcp", b.address))
	sasl := binary.BigEndian.AppendUint32([]byte("\x01\x00\x00\x00\x05PLAIN\x05"), uint32(len(b.login)))
	orExit(conn.Write(append(sasl, b.login...)))
	orExit(io.CopyN(io.Discard, conn, 5))
	p := thrift.NewTBinaryProtocolConf(thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(conn), nil), nil)
	b.client = hiveserver.NewTCLIServiceClient(thrift.NewTStandardClient(p, p))
	b.session = orExit(b.client.OpenSession(context.Background(), &hiveserver.TOpenSessionReq{
		ClientProtocol: hiveserver.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6, Configuration: b.configuration,
	})).SessionHandle
}

func (b *standIn) close() {
	orExit(b.client.CloseSession(context.Background(), &hiveserver.TCloseSessionReq{SessionHandle: b.session}))
}

// run sends a script's statements as far as the first that fails, and reports whether none did.
func (b *standIn) run(text string) bool {
	return !slices.ContainsFunc(orExit(hql.Read([]byte(text))).Statements, func(s hql.Statement) bool {
		if file, runs := strings.CutPrefix(s.Text, "!run "); runs {
			return !b.run(string(orExit(os.ReadFile(file))))
		}
		if s.Text == "!reconnect" {
			b.close()
			b.connect()
			return false
		}
		err := b.execute(context.Background(), s.Text)
		if err != nil {
			fmt.Fprintln(os.Stderr, "Error:", err)
		}
		return err != nil
	})
}

func (b *standIn) execute(ctx context.Context, sql string) (err error) {
	reply := orExit(b.client.ExecuteStatement(ctx, &hiveserver.TExecuteStatementReq{SessionHandle: b.session, Statement: sql, RunAsync: true}))
	operation := reply.OperationHandle
	if operation == nil {
		return errors.New(reply.Status.GetErrorMessage())
	}
	for state := hiveserver.TOperationState_PENDING_STATE; err == nil && state != hiveserver.TOperationState_FINISHED_STATE; {
		status := orExit(b.client.GetOperationStatus(ctx, &hiveserver.TGetOperationStatusReq{OperationHandle: operation}))
		if state = status.GetOperationState(); state == hiveserver.TOperationState_ERROR_STATE {
			err = errors.New(status.GetErrorMessage())
		}
	}
	log := orExit(b.client.FetchResults(ctx, &hiveserver.TFetchResultsReq{OperationHandle: operation, MaxRows: 1000, FetchType: 1}))
	if log.Results != nil && len(log.Results.Columns) > 0 {
		fmt.Fprintln(os.Stderr, strings.Join(log.Results.Columns[0].StringVal.Values, "\n"))
	}
	orExit(b.client.CloseOperation(ctx, &hiveserver.TCloseOperationReq{OperationHandle: operation}))
	return err
}
