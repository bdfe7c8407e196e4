package hivetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	pkcs12 "software.sslmate.com/src/go-pkcs12"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// StorePassword opens every JKS and PKCS12 store of a Certificates.
const StorePassword = "store-secret"

// Certificates is a private CA and one certificate from it, for "localhost" as a server or a client.
type Certificates struct {
	Identity tls.Certificate
	Roots    *x509.CertPool

	authority *x509.Certificate
}

// NewCertificates makes a new CA. Any changes are applied to the certificate before it is signed.
func NewCertificates(t testing.TB, changes ...func(*x509.Certificate)) *Certificates {
	t.Helper()
	template := func(name string) *x509.Certificate {
		return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	}
	root, leaf := template("hivetest CA"), template("localhost")
	root.IsCA, root.BasicConstraintsValid, root.KeyUsage = true, true, x509.KeyUsageCertSign
	leaf.DNSNames = []string{"localhost"}
	for _, change := range changes {
		change(leaf)
	}
	authority := issue(t, root, nil)
	c := &Certificates{Identity: issue(t, leaf, &authority), Roots: x509.NewCertPool(), authority: authority.Leaf}
	c.Roots.AddCert(authority.Leaf)
	return c
}

func issue(t testing.TB, template *x509.Certificate, issuer *tls.Certificate) tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	jvm.Require(t, err)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	jvm.Require(t, err)
	leaf, err := x509.ParseCertificate(der)
	jvm.Require(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, Leaf: leaf, PrivateKey: key}
}

// TrustStore writes the CA as PEM, JKS or PKCS12 and returns the path. Java's keytool writes the last two.
func (c *Certificates) TrustStore(t testing.TB, format string) string {
	t.Helper()
	path := jvm.WriteFile(t, filepath.Join(t.TempDir(), "ca.pem"), pemText("CERTIFICATE", c.authority.Raw))
	if format == "PEM" {
		return path
	}
	store := filepath.Join(filepath.Dir(path), "truststore")
	keytool(t, "-importcert", "-alias", "ca", "-file", path, "-keystore", store, "-storetype", format, "-storepass", StorePassword)
	return store
}

// KeyStore is TrustStore for the certificate and its private key.
func (c *Certificates) KeyStore(t testing.TB, format string) string {
	t.Helper()
	dir := t.TempDir()
	if format == "PEM" {
		key, err := x509.MarshalPKCS8PrivateKey(c.Identity.PrivateKey)
		jvm.Require(t, err)
		return jvm.WriteFile(t, filepath.Join(dir, "key.pem"), pemText("CERTIFICATE", c.Identity.Leaf.Raw)+pemText("PRIVATE KEY", key))
	}
	data, err := pkcs12.Modern.Encode(c.Identity.PrivateKey, c.Identity.Leaf, []*x509.Certificate{c.authority}, StorePassword)
	jvm.Require(t, err)
	store := filepath.Join(dir, "keystore")
	keytool(t, "-importkeystore", "-srckeystore", jvm.WriteFile(t, filepath.Join(dir, "source"), string(data)), "-srcstorepass", StorePassword,
		"-destkeystore", store, "-deststoretype", format, "-deststorepass", StorePassword)
	return store
}

func pemText(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func keytool(t testing.TB, args ...string) {
	t.Helper()
	jvm.SkipIfShort(t)
	path, err := jvm.LookPath("keytool", "the live tests need JDK 17 (apt-get install openjdk-17-jdk-headless)")
	jvm.Require(t, err)
	jvm.Require(t, jvm.Run(exec.Command(path, append(args, "-noprompt", "-J"+jvm.QuickJIT)...)))
}

// TokenFiles returns two files that Hadoop has written, one in each format, with a server's delegation token among others.
func TokenFiles(t testing.TB, token string) (writable, protobuf string) {
	t.Helper()
	tools, err := jvm.ResolveWith(Hive4, "server", "tokens")
	jvm.Require(t, err)
	dir := t.TempDir()
	jvm.Require(t, jvm.Run(tools.Command(dir, "hiveset.TokenFiles", token)))
	return filepath.Join(dir, "WRITABLE"), filepath.Join(dir, "PROTOBUF")
}
