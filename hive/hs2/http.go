package hs2

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// httpCarrier carries Thrift in HTTP mode: each call is one POST.
type httpCarrier struct {
	server    *endpoint
	url       *url.URL
	client    *http.Client
	open      context.Context
	interrupt context.CancelFunc
	// foreign holds the start of a reply that was not HTTP, which net/http gives only as prose.
	foreign atomic.Pointer[foreignReply]
}

// httpStatus is an answer other than 200.
type httpStatus struct{ code int }

func (s *httpStatus) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", s.code, http.StatusText(s.code)))
}

func newHTTPCarrier(e *endpoint) *httpCarrier {
	c := &httpCarrier{server: e, url: &url.URL{Scheme: "http", Host: e.address, Path: "/" + e.parts.httpPath()}}
	if e.parts.tls() {
		c.url.Scheme = "https"
	}
	c.open, c.interrupt = context.WithCancel(context.Background())
	c.client = &http.Client{
		// Like Beeline, this takes no proxy from the environment.
		Transport:     &http.Transport{DialContext: c.dial, DialTLSContext: c.dial},
		Jar:           e.cookies,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return c
}

func (c *httpCarrier) dial(context.Context, string, string) (net.Conn, error) {
	conn, err := c.server.dial(c.open)
	if err != nil {
		return nil, err
	}
	return &watchedConn{Conn: conn, carrier: c}, nil
}

// watchedConn notes a first reply that is not HTTP.
type watchedConn struct {
	net.Conn
	carrier *httpCarrier
	first   sync.Once
}

func (w *watchedConn) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	w.first.Do(func() {
		const start = "HTTP/"
		if head := p[:min(n, len(start))]; !strings.HasPrefix(start, string(head)) {
			w.carrier.foreign.Store(&foreignReply{head: slices.Clone(head)})
		}
	})
	return n, err
}

func (c *httpCarrier) close() {
	c.interrupt()
	c.client.CloseIdleConnections()
}

func (c *httpCarrier) exchange(request []byte, timeout time.Duration) (io.Reader, error) {
	ctx, cancel := context.WithTimeout(c.open, timeout)
	defer cancel()
	// Hive's cookie spares it a login on every call. A call that it turns away has not run, so it can be sent again.
	signedIn := c.signedIn()
	reply, err := c.post(ctx, request, !signedIn)
	if status, ok := errors.AsType[*httpStatus](err); ok && signedIn && status.code == http.StatusUnauthorized {
		reply, err = c.post(ctx, request, true)
	}
	switch {
	case err == nil:
		return bytes.NewReader(reply), nil
	case c.foreign.Load() != nil:
		return nil, c.foreign.Load()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, &silenceError{timeout}
	case strings.Contains(err.Error(), "malformed HTTP"):
		return nil, errNotThrift
	}
	return nil, err
}

func (c *httpCarrier) signedIn() bool {
	name := cmp.Or(c.server.parts.get(partCookieName), "hive.server2.auth")
	return c.client.Jar != nil && slices.ContainsFunc(c.client.Jar.Cookies(c.url), func(cookie *http.Cookie) bool { return cookie.Name == name })
}

func (c *httpCarrier) post(ctx context.Context, body []byte, withLogin bool) ([]byte, error) {
	// net/http may still be sending the body after an early answer, when the link reuses its buffer.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(slices.Clone(body)))
	if err != nil {
		return nil, err
	}
	if withLogin {
		if err := c.addLogin(request); err != nil {
			return nil, err
		}
	}
	c.addHeaders(request)
	response, err := c.client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // without the URL
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, &httpStatus{response.StatusCode}
	}
	return io.ReadAll(io.LimitReader(response.Body, maxValueBytes))
}

func (c *httpCarrier) addLogin(request *http.Request) error {
	switch e := c.server; {
	case e.token != nil:
		request.Header.Set("X-Hive-Delegation-Token", e.token.Header())
	case e.jwt != "":
		request.Header.Set("Authorization", "Bearer "+e.jwt)
	case e.parts.kerberos():
		token, err := e.ticket.SPNEGO()
		request.Header.Set("Authorization", "Negotiate "+token)
		return err
	default:
		request.SetBasicAuth(e.login())
	}
	return nil
}

func (c *httpCarrier) addHeaders(request *http.Request) {
	request.Header.Set("Content-Type", "application/x-thrift")
	request.Header.Set("User-Agent", "hiveset")
	// Hive's filters against cross-site requests look for these.
	request.Header.Set("X-XSRF-HEADER", "true")
	request.Header.Set("X-CSRF-TOKEN", "true")
	for _, p := range c.server.parts {
		if name, ok := strings.CutPrefix(p.Key, headerPrefix); ok {
			request.Header.Set(name, p.Value)
		}
		if name, ok := strings.CutPrefix(p.Key, cookiePrefix); ok {
			request.AddCookie(&http.Cookie{Name: name, Value: p.Value})
		}
	}
}
