// Package cluster asks a cluster's ResourceManager and NameNode how large it is.
// It sends nothing but GET requests, and no credential but a Kerberos ticket.
package cluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	krb5 "github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/spnego"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hs2"
)

// Deadline bounds all of the asking.
const Deadline = 2 * time.Second

// Request says whom to ask. A service that has no address is not asked.
type Request struct {
	Settings Settings
	// ResourceManagers and NameNodes are base URLs, of which any one may answer.
	ResourceManagers, NameNodes []string
	// User is the one for whom the server submits jobs to YARN, or "" if that is not known.
	User string
	// Getenv reads the KRB5 variables.
	Getenv func(string) string
}

// Result holds what was answered, whatever else failed.
type Result struct {
	Scheduler *Scheduler
	Cluster   hive.Cluster
	// Failures has one line for each service that gave no answer.
	Failures []string
}

// Ask returns within [Deadline].
func Ask(ctx context.Context, request Request) (result Result) {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	c := newClient(request.Getenv)
	defer c.http.CloseIdleConnections()

	var wait sync.WaitGroup
	var managerErr, nameNodeErr error
	scheduler := func(ctx context.Context, base string) (*Scheduler, error) { return c.scheduler(ctx, base, request) }
	wait.Go(func() { result.Scheduler, managerErr = firstAnswer(ctx, request.ResourceManagers, scheduler) })
	wait.Go(func() { result.Cluster, nameNodeErr = firstAnswer(ctx, request.NameNodes, c.topology) })
	wait.Wait()

	if managerErr != nil {
		result.Failures = append(result.Failures, "the ResourceManager at "+managerErr.Error())
	}
	if nameNodeErr != nil {
		result.Failures = append(result.Failures, "the NameNode at "+nameNodeErr.Error())
	}
	return result
}

// firstAnswer asks all members of an HA set at once. If none answers, it returns the first one's fault.
func firstAnswer[T any](ctx context.Context, bases []string, ask func(context.Context, string) (T, error)) (none T, _ error) {
	type answer struct {
		value T
		err   error
		from  int
	}
	answers, faults := make(chan answer, len(bases)), make([]error, len(bases))
	for i, base := range bases {
		faults[i] = fmt.Errorf("%s did not answer within %v", base, Deadline)
		go func() {
			value, err := ask(ctx, base)
			answers <- answer{value, err, i}
		}()
	}
	for range bases {
		select {
		case <-ctx.Done(): // A silent KDC would outlast the context.
			return none, faults[0]
		case got := <-answers:
			if got.err == nil {
				return got.value, nil
			}
			if ctx.Err() == nil {
				faults[got.from] = fmt.Errorf("%s: %w", bases[got.from], got.err)
			}
		}
	}
	return none, cmp.Or(faults...)
}

// topology counts the DataNodes in service and, since Hadoop 3.3.1, their racks.
func (c *client) topology(ctx context.Context, base string) (hive.Cluster, error) {
	state, err := getJSON[struct {
		Beans []struct{ NumLiveDataNodes, NumDecomLiveDataNodes int }
	}](ctx, c, base+"/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState")
	if err != nil {
		return hive.Cluster{}, err
	}
	if len(state.Beans) == 0 {
		return hive.Cluster{}, errNotHadoop
	}
	nodes := state.Beans[0].NumLiveDataNodes - state.Beans[0].NumDecomLiveDataNodes
	if nodes < 1 || nodes > math.MaxInt32 {
		return hive.Cluster{}, errors.New("it has no live DataNode")
	}
	racks, _ := c.get(ctx, base+"/topology") // Without them the range is a little wider.
	return hive.Cluster{Nodes: nodes, Racks: min(bytes.Count(racks, []byte("Rack: ")), nodes)}, nil
}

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
