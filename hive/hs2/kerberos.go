package hs2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"

	"github.com/hiveset/hiveset/hive/hs2/internal/kerberos"
	"github.com/hiveset/hiveset/hive/hs2/internal/oneline"
)

var principalForm = regexp.MustCompile(`^([^/@=\s]+)/([^/@=\s]+)(?:@([^/@=\s]+))?$`)

var errPrincipalForm = errors.New(partPrincipal + " is the server's, not yours: want SERVICE/HOST@REALM, such as hive/_HOST@EXAMPLE.COM")

// KerberosClient signs in as Dial does, for Hadoop services that take a gokrb5 client.
func KerberosClient(getenv func(string) string) (*client.Client, error) {
	conf, err := kerberos.ReadConfig(getenv)
	if err != nil {
		return nil, err
	}
	t, err := kerberos.GrantingTicket(conf, kerberos.User{Account: loginName(), Getenv: getenv})
	if err != nil {
		return nil, err
	}
	return t.Client(), nil
}

// getTicket returns a ticket for the server's principal.
func (e *endpoint) getTicket(ctx context.Context) (*kerberos.Ticket, error) {
	principal := principalForm.FindStringSubmatch(e.parts.get(partPrincipal))
	if principal == nil {
		return nil, errPrincipalForm
	}
	service, hosts, realm := principal[1], []string{principal[2]}, principal[3]
	t, err := within(ctx, e.greetingTimeout(), func() (t *kerberos.Ticket, err error) {
		conf, err := kerberos.ReadConfig(e.getenv)
		if err != nil {
			return nil, &loginError{err}
		}
		granting, err := kerberos.GrantingTicket(conf, kerberos.User{Principal: e.user, Account: loginName(), Getenv: e.getenv})
		if err != nil {
			return nil, &loginError{errors.New(oneline.Of(err.Error()))}
		}
		if hosts[0] == "_HOST" {
			hosts = e.hostNames(ctx)
		}
		for _, host := range hosts {
			if t, err = granting.ExchangeFor(service+"/"+host, cmp.Or(realm, conf.RealmOf(host), granting.Realm)); err == nil {
				return t, nil
			}
		}
		return nil, e.errorf("%w", err)
	})
	if is[*silenceError](err) {
		return nil, &loginError{fmt.Errorf("cannot reach the Kerberos KDC: %w", err)}
	}
	return t, err
}

// hostNames returns what _HOST may stand for. Newer drivers take the name that the
// address resolves back to, and older ones the name in the URL.
func (e *endpoint) hostNames(ctx context.Context) []string {
	names := []string{strings.ToLower(e.host())}
	if e.parts.get(partCanonicalHost) == "false" {
		return names
	}
	if addresses, err := net.DefaultResolver.LookupHost(ctx, e.host()); err == nil {
		if canonical, _ := net.DefaultResolver.LookupAddr(ctx, addresses[0]); len(canonical) > 0 {
			names = slices.Insert(names, 0, strings.ToLower(strings.TrimSuffix(canonical[0], ".")))
		}
	}
	return slices.Compact(names)
}

func (e *endpoint) ticketRefused() string {
	return fmt.Sprintf("the server refused the Kerberos ticket for %s: check that it runs as this principal", e.ticket.Service())
}
