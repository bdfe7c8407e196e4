package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	krb5 "github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/spnego"

	"github.com/hiveset/hiveset/hive/hs2"
)

// mostBytes holds the scheduler's answer for thousands of queues.
const mostBytes = 64 << 20

type client struct {
	http     *http.Client
	kerberos func() (*krb5.Client, error)
}

func newClient(getenv func(string) string) *client {
	return &client{
		http: &http.Client{
			Transport: http.DefaultTransport.(*http.Transport).Clone(),
			// A standby points to the active member, which is asked anyway. Any other place was not named.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		kerberos: sync.OnceValues(func() (*krb5.Client, error) { return hs2.KerberosClient(getenv) }),
	}
}

// get returns a page, and signs in with SPNEGO if the service asks for that.
func (c *client) get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "hiveset")
	page, challenged, err := c.send(request)
	if !challenged {
		return page, err
	}
	user, err := c.kerberos()
	if err == nil {
		err = spnego.SetSPNEGOHeader(user, request, "HTTP/"+strings.ToLower(request.URL.Hostname()))
	}
	if err != nil {
		return nil, fmt.Errorf("it wants Kerberos: %w", err)
	}
	page, _, err = c.send(request)
	return page, err
}

func (c *client) send(request *http.Request) (page []byte, challenged bool, err error) {
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, false, failure.Err // The caller names the address.
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		challenged = response.StatusCode == http.StatusUnauthorized && strings.HasPrefix(response.Header.Get("WWW-Authenticate"), "Negotiate")
		return nil, challenged, fmt.Errorf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	page, err = io.ReadAll(io.LimitReader(response.Body, mostBytes))
	return page, false, err
}

func getJSON[T any](ctx context.Context, c *client, address string) (answer T, err error) {
	page, err := c.get(ctx, address)
	if err == nil && json.Unmarshal(page, &answer) != nil {
		err = errNotHadoop
	}
	return answer, err
}

var errNotHadoop = errors.New("the answer is not Hadoop's")
