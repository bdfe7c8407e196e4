// Package hs2 connects to HiveServer2 with the JDBC URL that Beeline takes, and runs statements.
//
// It uses gohive's Thrift client rather than its Connection, which loses rows
// after a failed fetch, ignores the status of OpenSession and cannot be interrupted.
package hs2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/user"
	"strings"
	"sync"
	"time"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hiveset/hiveset/hive/hs2/internal/oneline"
)

const (
	// DefaultTimeout applies when Config.Timeout is zero. Hive answers a dfs
	// command only once the whole listing is made, which can take minutes.
	DefaultTimeout = 5 * time.Minute
	// farewellTimeout bounds cancelling and closing, which a user is waiting out.
	farewellTimeout = 3 * time.Second
)

// Config says where to connect, and as whom.
type Config struct {
	URL *URL
	// User and Password, when not empty, replace those in the URL.
	User, Password string
	// Timeout is the longest wait for one reply.
	Timeout time.Duration
	// Trace, if not nil, is told of each statement when it ends.
	Trace func(statement string, took time.Duration)
	// Getenv reads the KRB5 variables; nil means os.Getenv.
	Getenv func(string) string
}

// Session is one HiveServer2 session. It is safe for concurrent use: statements take turns.
type Session struct {
	server        *endpoint
	link          *link
	handle        *hiveserver.TSessionHandle
	name, version string
	trace         func(string, time.Duration)
	// joined is true for a relayed client's session, which is not ours to end.
	joined bool

	turn chan struct{} // holds a token while the link is in use
	lost error         // why the link is unusable; guarded by turn

	closing   context.Context
	stop      context.CancelFunc
	closeOnce sync.Once
	closeErr  error
}

// Dial opens a session. The caller sends USE and SET for the URL's database, hiveconf and hivevars.
func Dial(ctx context.Context, cfg Config) (*Session, error) {
	if cfg.URL == nil || len(cfg.URL.Hosts) == 0 {
		return nil, errNoServer
	}
	s, err := firstServer(ctx, cfg, func(server *endpoint) (*Session, error) { return openSession(ctx, server) })
	if err == nil {
		s.trace = cfg.Trace
	}
	return s, err
}

// firstServer returns what open makes of the first server that it can use.
func firstServer[T any](ctx context.Context, cfg Config, open func(*endpoint) (T, error)) (none T, _ error) {
	servers, err := findServers(ctx, cfg)
	if err != nil {
		return none, cmp.Or(ctx.Err(), err)
	}
	var failures []string
	for _, server := range servers {
		opened, err := open(server)
		if err == nil {
			return opened, nil
		}
		if ctx.Err() != nil {
			return none, ctx.Err()
		}
		// Offering a wrong password to every server could lock the account.
		if len(servers) == 1 || errors.As(err, new(*loginError)) {
			return none, err
		}
		failures = append(failures, err.Error())
	}
	return none, fmt.Errorf("none of %d servers could be used: %s", len(servers), strings.Join(failures, " | "))
}

// loginName is the account's name without a Windows domain.
func loginName() string {
	account, err := user.Current()
	if err != nil {
		return "anonymous"
	}
	return account.Username[strings.LastIndex(account.Username, `\`)+1:]
}

func openSession(ctx context.Context, server *endpoint) (*Session, error) {
	if err := server.prepare(ctx); err != nil {
		return nil, err
	}
	l, err := server.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, l.close)()

	request := &hiveserver.TOpenSessionReq{
		// The first version with columnar results. Later ones let the server send them in a private encoding.
		ClientProtocol: hiveserver.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6,
		Configuration:  map[string]string{},
	}
	if server.parts.noSASL() {
		user, password := server.login()
		request.Username, request.Password = &user, &password
	}
	if proxyUser := server.parts.get(partProxyUser); proxyUser != "" {
		request.Configuration[partProxyUser] = proxyUser
	}
	reply, err := call(l, server.timeout, l.client.OpenSession, request)
	if err != nil {
		l.close()
		return nil, server.explainGreeting(err)
	}
	if !succeeded(reply.Status) || reply.SessionHandle == nil {
		l.close()
		return nil, server.errorf("the server refused a session: %s", server.secrets.clean(statusText(reply.Status)))
	}

	s := newSession(server, l, reply.SessionHandle)
	if err := cmp.Or(s.identify(), ctx.Err()); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func newSession(server *endpoint, l *link, handle *hiveserver.TSessionHandle) *Session {
	s := &Session{server: server, link: l, handle: handle, turn: make(chan struct{}, 1)}
	s.closing, s.stop = context.WithCancel(context.Background())
	return s
}

// identify asks what the server is. Spark, Kyuubi and Impala speak Hive's protocol, but plan and split in their own ways.
func (s *Session) identify() error {
	var err error
	if s.name, err = s.info(hiveserver.TGetInfoType_CLI_DBMS_NAME); err != nil {
		return err
	}
	if s.version, err = s.info(hiveserver.TGetInfoType_CLI_DBMS_VER); err != nil {
		return err
	}
	if !strings.Contains(strings.ToLower(s.name), "hive") {
		return s.server.errorf("this server is %s, not Hive; give the URL of a HiveServer2", strings.TrimSpace(cmp.Or(s.name, "unnamed")+" "+s.version))
	}
	return nil
}

func (s *Session) info(kind hiveserver.TGetInfoType) (string, error) {
	reply, err := call(s.link, s.server.timeout, s.link.client.GetInfo, &hiveserver.TGetInfoReq{SessionHandle: s.handle, InfoType: kind})
	if err != nil {
		return "", s.lose(err)
	}
	if !succeeded(reply.Status) || reply.InfoValue == nil {
		return "", s.server.errorf("the server does not say what it is: %s", s.server.secrets.clean(statusText(reply.Status)))
	}
	return oneline.Of(reply.InfoValue.GetStringValue()), nil
}

// lose gives up on the link: after a failed exchange, nothing on it can be trusted.
func (s *Session) lose(cause error) error {
	s.lost = s.server.explainLoss(cause)
	s.link.close()
	return s.lost
}

// Product returns what the server calls itself, such as "Apache Hive" and "4.0.1".
func (s *Session) Product() (name, version string) { return s.name, s.version }

// User returns the short name of the user whom the session acts for, or "" where only a token tells.
func (s *Session) User() string {
	name, _ := s.server.login()
	switch proxyUser := s.server.parts.get(partProxyUser); {
	case proxyUser != "":
		name = proxyUser
	case s.server.token != nil || s.server.jwt != "":
		return ""
	case s.server.ticket != nil:
		name = s.server.ticket.Client().Credentials.UserName()
	}
	// Hive drops a principal's host and realm, and LDAP's domain.
	short, _, _ := strings.Cut(strings.ReplaceAll(name, "@", "/"), "/")
	return short
}

// Close cancels a running statement and ends the session, within a few seconds whatever the server does.
func (s *Session) Close() error {
	s.closeOnce.Do(func() { s.closeErr = s.close() })
	return s.closeErr
}

func (s *Session) close() error {
	if s.stop(); s.joined {
		s.leave()
		return nil
	}
	defer s.link.close()
	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	request := &hiveserver.TCloseSessionReq{SessionHandle: s.handle}

	select {
	case s.turn <- struct{}{}:
		if s.lost == nil {
			if _, err := call(s.link, min(s.server.timeout, farewellTimeout), s.link.client.CloseSession, request); err != nil {
				return s.lose(err)
			}
			return nil
		}
	case <-time.After(farewellTimeout / 3):
	}
	// The link is broken or busy. A session outlives an HTTP connection, so try a fresh one.
	return s.server.aside(ctx, func(l *link) error {
		_, err := call(l, s.server.timeout, l.client.CloseSession, request)
		return err
	})
}

// leave closes the link once the last statement is closed. One that is still
// compiling cannot be cancelled yet, and would run on if the link went first.
func (s *Session) leave() {
	left := make(chan struct{})
	go func() {
		defer close(left)
		s.turn <- struct{}{}
		s.link.close()
	}()
	select {
	case <-left:
	case <-time.After(farewellTimeout):
	}
}
