package hs2

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive/hs2/internal/oneline"
)

// loginError is a fault in what the user offers, which no other server would take either.
type loginError struct{ error }

// dialError is a failure to reach the port at all.
type dialError struct{ error }

// handshakeError is a failure to set up TLS.
type handshakeError struct{ error }

// silenceError is a reply that did not come in time.
type silenceError struct{ waited time.Duration }

func (e *silenceError) Error() string { return fmt.Sprintf("no reply within %v", e.waited) }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func timedOut(err error) bool {
	network, ok := errors.AsType[net.Error](err)
	return ok && network.Timeout()
}

// hungUp covers a reset too, which is how a close arrives when the other side left bytes unread.
func hungUp(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || (ok && (op.Op == "read" || op.Op == "write") && !op.Timeout())
}

// tlsAlert reports whether the server ended TLS with a reason. Under TLS 1.3 that can come after the handshake.
func tlsAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "remote error"
}

func (e *endpoint) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", e.address, fmt.Errorf(format, args...))
}

// explainGreeting names the likely cause of a failure before the session was open.
func (e *endpoint) explainGreeting(err error) error {
	if failed, ok := errors.AsType[*dialError](err); ok {
		return e.errorf("%s", explainDial(failed.error, e.greetingTimeout()))
	}
	if failed, ok := errors.AsType[*handshakeError](err); ok {
		return e.errorf("%s", e.explainTLS(failed.error))
	}
	if refusal, ok := errors.AsType[*saslRefusal](err); ok {
		return e.explainRefusal(refusal.reason)
	}
	if status, ok := errors.AsType[*httpStatus](err); ok {
		return e.explainStatus(status)
	}
	if foreign, ok := errors.AsType[*foreignReply](err); ok {
		return e.errorf("%s", e.explainForeign(foreign.head))
	}
	if silence, ok := errors.AsType[*silenceError](err); ok {
		if e.parts.http() || e.parts.noSASL() {
			return e.errorf("%w: the server is overloaded, or this is not the port of a HiveServer2", silence)
		}
		return e.errorf("%w: the server is overloaded, or it uses no SASL and the URL needs ;auth=noSasl", silence)
	}
	switch {
	case tlsAlert(err):
		return e.errorf("%s", e.explainTLS(err))
	case hungUp(err):
		return e.errorf("the server closed the connection at once: it may %s", e.suspects())
	}
	return e.errorf("cannot connect: %s", e.secrets.clean(err.Error()))
}

// suspects lists the mismatches on which a server hangs up without a word, likeliest first.
func (e *endpoint) suspects() string {
	var suspects []string
	switch {
	case e.parts.http():
		suspects = append(suspects, "speak binary Thrift (remove transportMode=http)")
	case e.parts.noSASL():
		suspects = append(suspects, "want a SASL login (remove auth=noSasl)")
	default:
		suspects = append(suspects, "use no SASL (add ;auth=noSasl)")
	}
	if !e.parts.tls() {
		suspects = append(suspects, "want TLS (add ;ssl=true)")
	}
	return strings.Join(append(suspects, "be overloaded"), ", or ")
}

func explainDial(err error, waited time.Duration) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot look up the host: " + lookup.Err
	}
	if timedOut(err) {
		return fmt.Sprintf("no connection within %v: the host is down, or a firewall is in the way", waited)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return strings.TrimPrefix(err.Error(), "connect: ") + ": check the host and port, and that the server is running"
}

func (e *endpoint) explainTLS(err error) string {
	switch {
	case is[x509.UnknownAuthorityError](err) && e.parts.get(partTrustStore) == "":
		return "the server's certificate is not trusted: name its CA with ;sslTrustStore=FILE (PEM, JKS or PKCS12)"
	case is[x509.UnknownAuthorityError](err):
		return "the server's certificate is not trusted: its CA is not in " + oneline.Of(e.parts.get(partTrustStore))
	case is[*tls.CertificateVerificationError](err):
		return "the server's certificate is not accepted: " + oneline.Of(strings.TrimPrefix(errors.Unwrap(err).Error(), "x509: "))
	case tlsAlert(err) && strings.Contains(err.Error(), "certificate"):
		return "the server wants a client certificate that it trusts: give one with ;twoWay=true;sslKeyStore=FILE"
	case timedOut(err):
		return fmt.Sprintf("no TLS handshake within %v: the server is overloaded, or does not use TLS (ssl=true)", e.greetingTimeout())
	case is[tls.RecordHeaderError](err) || hungUp(err):
		return "the server does not answer in TLS: remove ssl=true, or check the port"
	}
	return "TLS failed: " + oneline.Of(err.Error())
}

func (e *endpoint) explainForeign(head []byte) string {
	const tlsAlertRecord, tlsMajorVersion = 0x15, 3
	switch {
	case bytes.HasPrefix(head, []byte("HTTP")):
		return "the server speaks HTTP: add ;transportMode=http;httpPath=cliservice"
	case bytes.HasPrefix(head, []byte{tlsAlertRecord, tlsMajorVersion}):
		return "the server speaks TLS: add ;ssl=true"
	case head[0] == saslBad || head[0] == saslError:
		if e.parts.http() {
			return "the server speaks binary Thrift: remove transportMode=http"
		}
		return "the server wants a SASL login: remove auth=noSasl"
	}
	return "the reply is not Thrift: check that this is the port of a HiveServer2"
}

const addPrincipal = "wants Kerberos: add ;" + partPrincipal + "=hive/_HOST@REALM"

// explainRefusal reads the reasons that Thrift's and Hive's SASL servers give.
func (e *endpoint) explainRefusal(reason string) error {
	switch {
	case strings.Contains(reason, "Unsupported mechanism") && e.parts.delegated():
		return e.errorf("the server takes no delegation tokens, as it does not use Kerberos: remove %s from the URL", partAuth)
	case e.parts.delegated():
		return e.tokenRefused(e.secrets.clean(reason))
	case strings.Contains(reason, "Unsupported mechanism") && e.parts.kerberos():
		return e.errorf("the server does not use Kerberos: remove %s from the URL", partPrincipal)
	case strings.Contains(reason, "Unsupported mechanism"):
		return e.errorf("the server %s", addPrincipal)
	case e.parts.kerberos():
		return e.errorf("%s (%s)", e.ticketRefused(), e.secrets.clean(reason))
	}
	return e.passwordRefused(e.secrets.clean(reason))
}

func (e *endpoint) passwordRefused(reason string) error {
	user, _ := e.login()
	if e.password == "" {
		return &loginError{e.errorf("the server refused user %q, for whom no password was given (%s)", user, reason)}
	}
	return &loginError{e.errorf("the server refused the user name or password of %q (%s)", user, reason)}
}

func (e *endpoint) explainStatus(status *httpStatus) error {
	switch code := status.code; {
	case code == http.StatusUnauthorized && (e.parts.delegated() || e.parts.jwt()):
		return e.tokenRefused(status.Error())
	case code == http.StatusUnauthorized && e.parts.kerberos():
		return e.errorf("%s, and that the server uses Kerberos (%w)", e.ticketRefused(), status)
	case code == http.StatusUnauthorized:
		// Hive answers a password in the same way under Kerberos.
		return e.passwordRefused(status.Error() + "; if the server " + addPrincipal)
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed:
		return e.errorf("there is no HiveServer2 at %s=%s (%w)", partHTTPPath, oneline.Of(e.parts.httpPath()), status)
	case code/100 == 3:
		return e.errorf("the server redirects, perhaps to a sign-in page or to ssl=true, and redirects are not followed (%w)", status)
	case code == http.StatusBadRequest && !e.parts.tls():
		return e.errorf("the server may need ;ssl=true (%w)", status)
	}
	return e.errorf("the server or a gateway in front of it answered %w", status)
}

// explainLoss names the likely cause of a failure in an open session.
func (e *endpoint) explainLoss(err error) error {
	if silence, ok := errors.AsType[*silenceError](err); ok {
		return e.errorf("%w: the server is overloaded or the network is down; a longer --timeout waits longer", silence)
	}
	if failed, ok := errors.AsType[*dialError](err); ok {
		return e.errorf("the connection was lost: %s", explainDial(failed.error, e.greetingTimeout()))
	}
	switch {
	case errors.Is(err, errSessionGone):
		return e.errorf("%w", errSessionGone)
	case errors.Is(err, errNotThrift):
		return e.errorf("%w: something between here and the server changed it", errNotThrift)
	case hungUp(err):
		return e.errorf("the connection was cut before the reply was complete: the server stopped, or a firewall or load balancer dropped it")
	}
	return e.errorf("the connection was lost: %s", e.secrets.clean(err.Error()))
}
