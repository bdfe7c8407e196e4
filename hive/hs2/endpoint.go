package hs2

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"time"

	"github.com/hiveset/hiveset/hive/hs2/internal/delegation"
	"github.com/hiveset/hiveset/hive/hs2/internal/kerberos"
)

// greetingTimeout bounds the steps before a session, which a healthy server takes in
// moments: reaching it, TLS, the SASL login, and the answers of ZooKeeper and the KDC.
const greetingTimeout = 20 * time.Second

// endpoint is one server, with all that it takes to connect to it.
type endpoint struct {
	address        string
	parts          parts
	user, password string // empty when not given
	timeout        time.Duration
	secrets        redactor
	getenv         func(string) string

	// prepare sets these for every connection of a session.
	tls     *tls.Config
	ticket  *kerberos.Ticket
	token   *delegation.Token
	jwt     string
	cookies http.CookieJar
	// ticketAsked is when the ticket was last asked for.
	ticketAsked time.Time
}

// findServers returns the servers to try, in order.
func findServers(ctx context.Context, cfg Config) ([]*endpoint, error) {
	ps := cfg.URL.session
	common := endpoint{
		parts:    ps,
		user:     cmp.Or(cfg.User, ps.get(partUser)),
		password: cmp.Or(cfg.Password, ps.get(partPassword)),
		timeout:  cmp.Or(cfg.Timeout, DefaultTimeout),
		secrets:  append(ps.secrets(), cfg.Password),
		getenv:   cfg.Getenv,
	}
	if common.getenv == nil {
		common.getenv = os.Getenv
	}
	if ps.zooKeeper() {
		return discover(ctx, cfg.URL.Hosts, common)
	}
	var servers []*endpoint
	for _, address := range cfg.URL.Hosts {
		server := common
		server.address = address
		servers = append(servers, &server)
	}
	return servers, nil
}

func (e *endpoint) host() string {
	host, _, _ := net.SplitHostPort(e.address)
	return host
}

func (e *endpoint) greetingTimeout() time.Duration { return min(e.timeout, greetingTimeout) }

// login returns the user and password to send. Hive refuses an empty password even where it checks none.
func (e *endpoint) login() (user, password string) {
	return cmp.Or(e.user, loginName()), cmp.Or(e.password, "anonymous")
}

// prepare reads the stores and gets the ticket that the server calls for.
func (e *endpoint) prepare(ctx context.Context) (err error) {
	if e.parts.tls() {
		if e.tls, err = tlsConfig(e.parts, e.host()); err != nil {
			return &loginError{err}
		}
	}
	if err := e.readTokens(); err != nil {
		return &loginError{err}
	}
	if e.parts.kerberos() {
		e.ticketAsked = time.Now()
		if e.ticket, err = e.getTicket(ctx); err != nil {
			return err
		}
	}
	if e.parts.get(partCookieAuth) != "false" {
		e.cookies, err = cookiejar.New(nil)
	}
	return err
}

// renewTicket keeps a session that lasts for days able to sign in again. The old ticket stays if there is no new one.
func (e *endpoint) renewTicket(ctx context.Context) {
	const every = 30 * time.Minute
	if e.ticket == nil || time.Since(e.ticketAsked) < every {
		return
	}
	e.ticketAsked = time.Now()
	if ticket, err := e.getTicket(ctx); err == nil {
		e.ticket = ticket
	}
}

func (e *endpoint) dial(ctx context.Context) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, e.greetingTimeout())
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", e.address)
	if err != nil {
		return nil, &dialError{err}
	}
	if e.tls == nil {
		return conn, nil
	}
	secured := tls.Client(conn, e.tls)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, &handshakeError{err}
	}
	return secured, nil
}

func (e *endpoint) connect(ctx context.Context) (*link, error) {
	if e.parts.http() {
		return newLink(newHTTPCarrier(e)), nil
	}
	conn, err := e.dial(ctx)
	if err != nil {
		return nil, e.explainGreeting(err)
	}
	s := &socket{conn: conn, framed: !e.parts.noSASL(), timeout: e.greetingTimeout()}
	defer context.AfterFunc(ctx, s.close)()
	switch {
	case e.parts.kerberos():
		err = s.loginKerberos(e.ticket, e.parts.get(partQOP))
	case e.token != nil:
		err = s.loginToken(e.token, e.parts.get(partQOP))
	case s.framed:
		err = s.loginPlain(e.login())
	}
	if err != nil {
		s.close()
		return nil, e.explainGreeting(err)
	}
	return newLink(s), nil
}

// aside makes calls on a short-lived connection of their own.
func (e *endpoint) aside(ctx context.Context, calls func(*link) error) error {
	l, err := e.connect(ctx)
	if err != nil {
		return err
	}
	defer l.close()
	defer context.AfterFunc(ctx, l.close)()
	if err := calls(l); err != nil {
		return e.explainLoss(err)
	}
	return nil
}

// within waits for a library call that takes no context, and leaves it behind when time is up.
func within[T any](ctx context.Context, timeout time.Duration, work func() (T, error)) (result T, err error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		result, err := work()
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		return result, ctx.Err()
	case <-time.After(timeout):
		return result, &silenceError{timeout}
	}
}
