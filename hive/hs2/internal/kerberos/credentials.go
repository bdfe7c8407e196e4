package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// User says whose credentials to look for, and where.
type User struct {
	// Principal chooses among those of a keytab. It may be empty, or lack the realm.
	Principal string
	// Account is the login name, which the path of a ticket cache may hold.
	Account string
	Getenv  func(string) string
}

// GrantingTicket returns the user's ticket-granting ticket, from the keytab if one is named and else from the cache.
func GrantingTicket(conf Config, user User) (t *Ticket, err error) {
	source := user.Getenv("KRB5_CLIENT_KTNAME")
	// gokrb5 indexes past the end of a file that is cut short.
	defer func() {
		if recover() != nil {
			t, err = nil, fmt.Errorf("%q is damaged, or is not a Kerberos file", source)
		}
	}()
	if source != "" {
		return ticketFromKeytab(conf, strings.TrimPrefix(source, "FILE:"), user.Principal)
	}
	if source, err = cachePath(conf, user); err != nil {
		return nil, err
	}
	return ticketFromCache(conf, source)
}

func cachePath(conf Config, user User) (string, error) {
	uid := strconv.Itoa(os.Getuid())
	usual := "/tmp/krb5cc_" + uid
	name := user.Getenv("KRB5CCNAME")
	// Beeline reads the usual file, whatever krb5.conf says.
	if _, err := os.Stat(usual); name == "" && err != nil {
		name = strings.NewReplacer("%{uid}", uid, "%{euid}", uid, "%{username}", user.Account, "%{TEMP}", os.TempDir()).
			Replace(conf.get("libdefaults/default_ccache_name"))
	}
	if kind, _, _ := strings.Cut(name, ":"); slices.Contains([]string{"KEYRING", "KCM", "API", "DIR", "MEMORY", "MSLSA"}, kind) {
		return "", fmt.Errorf("a %s ticket cache is not supported: set KRB5CCNAME=FILE:%s and run kinit", kind, usual)
	}
	return cmp.Or(strings.TrimPrefix(name, "FILE:"), usual), nil
}

func ticketFromCache(conf Config, path string) (*Ticket, error) {
	cache, err := credentials.LoadCCache(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no Kerberos ticket in %q: run kinit, or name a keytab in KRB5_CLIENT_KTNAME", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the ticket cache %q: %w", path, err)
	}
	realm := cache.GetClientRealm()
	entry, found := cache.GetEntry(grantingService(realm))
	if !found {
		return nil, fmt.Errorf("there is no ticket-granting ticket in %q: run kinit", path)
	}
	if time.Now().After(entry.EndTime) {
		return nil, fmt.Errorf("the Kerberos ticket of %s@%s expired at %s: run kinit",
			cache.GetClientPrincipalName().PrincipalNameString(), realm, entry.EndTime.Format("2006-01-02 15:04:05 MST"))
	}
	t := &Ticket{key: entry.Key}
	if t.client, err = client.NewFromCCache(cache, conf.forLibrary()); err != nil {
		return nil, fmt.Errorf("cannot read the ticket cache %q: %w", path, err)
	}
	return t, t.Unmarshal(entry.Ticket)
}

// ticketFromKeytab signs in as the user if the keytab has that principal, and else as its first one.
func ticketFromKeytab(conf Config, path, user string) (*Ticket, error) {
	keys, err := keytab.Load(path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return nil, fmt.Errorf("KRB5_CLIENT_KTNAME: %w", err)
	}
	// The library's own message would quote the keys.
	if err != nil || len(keys.Entries) == 0 {
		return nil, fmt.Errorf("KRB5_CLIENT_KTNAME: %q is not a keytab, or an empty one", path)
	}
	principal := keys.Entries[0].Principal
	for _, entry := range keys.Entries {
		if user == entry.Principal.String() || user == strings.Join(entry.Principal.Components, "/") {
			principal = entry.Principal
			break
		}
	}
	library := conf.forLibrary()
	// The KDC answers under the first type that the user has, and the keytab may hold only some of them.
	var held, others []int32
	for _, kind := range library.LibDefaults.DefaultTGSEnctypeIDs {
		if _, _, err := keys.GetEncryptionKey(types.PrincipalName{NameString: principal.Components}, principal.Realm, 0, kind); err == nil {
			held = append(held, kind)
		} else {
			others = append(others, kind)
		}
	}
	library.LibDefaults.DefaultTktEnctypeIDs = slices.Concat(held, others)
	// Active Directory fails a request that offers FAST.
	c := client.NewWithKeytab(strings.Join(principal.Components, "/"), principal.Realm, keys, library, client.DisablePAFXFAST(true))
	request, err := messages.NewASReqForTGT(principal.Realm, library, c.Credentials.CName())
	if err != nil {
		return nil, err
	}
	reply, err := c.ASExchange(principal.Realm, request, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot sign in as %s with the keytab %q: %s", principal, path, explainKDC(err, principal.Realm))
	}
	return &Ticket{Ticket: reply.Ticket, key: reply.DecryptedEncPart.Key, client: c}, nil
}

func grantingService(realm string) types.PrincipalName {
	return types.NewPrincipalName(nametype.KRB_NT_SRV_INST, "krbtgt/"+realm)
}
