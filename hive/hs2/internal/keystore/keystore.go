// Package keystore reads trust stores and key stores: PEM, JKS and PKCS12.
package keystore

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	javastore "github.com/pavlo-v-chernykh/keystore-go/v4"
	pkcs12 "software.sslmate.com/src/go-pkcs12"

	"github.com/hiveset/hiveset/hive/hs2/internal/oneline"
)

// Store is the content of a trust store or key store.
type Store struct {
	Trusted  []*x509.Certificate
	Identity *tls.Certificate // nil without a private key
}

var (
	jksMagic   = []byte{0xfe, 0xed, 0xfe, 0xed}
	jceksMagic = []byte{0xce, 0xce, 0xce, 0xce}

	errPassword = errors.New("wrong password")
)

// Read tells the format from the content: since Java 9, a file named .jks is usually PKCS12.
// Its errors call the password by passwordName.
func Read(path, password, passwordName string) (*Store, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.New(oneline.Of(err.Error()))
	}
	s := &Store{}
	switch {
	case bytes.HasPrefix(data, jksMagic):
		err = s.readJKS(data, []byte(password))
	case bytes.HasPrefix(data, jceksMagic):
		err = errors.New("it is JCEKS")
	case bytes.Contains(data, []byte("-----BEGIN")):
		s.readPEM(bytes.TrimPrefix(data, []byte("\ufeff")))
	default:
		err = s.readPKCS12(data, password)
	}
	switch {
	case errors.Is(err, errPassword):
		return nil, fmt.Errorf("%s is missing or wrong for %q", passwordName, path)
	case err != nil:
		return nil, fmt.Errorf("%q cannot be read as PEM, JKS or PKCS12: %.100s", path, oneline.Of(err.Error()))
	case len(s.Trusted) == 0:
		return nil, fmt.Errorf("%q holds no certificate", path)
	}
	return s, nil
}

// trust passes over a certificate that Go cannot parse: old bundles hold some, and the others still serve.
func (s *Store) trust(der []byte) {
	if certificate, err := x509.ParseCertificate(der); err == nil {
		s.Trusted = append(s.Trusted, certificate)
	}
}

func (s *Store) readPEM(data []byte) {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		s.trust(block.Bytes)
	}
	if identity, err := tls.X509KeyPair(data, data); err == nil {
		s.Identity = &identity
	}
}

func (s *Store) readJKS(data, password []byte) error {
	jks := javastore.New(javastore.WithOrderedAliases(), javastore.WithCaseExactAliases())
	// The password only seals the certificates. Without one, Java too reads them unchecked.
	switch err := jks.Load(bytes.NewReader(data), password); {
	case err == nil:
	case !strings.Contains(err.Error(), "invalid digest"):
		return err
	case len(password) > 0:
		return errPassword
	}
	for _, alias := range jks.Aliases() {
		if entry, err := jks.GetTrustedCertificateEntry(alias); err == nil {
			s.trust(entry.Certificate.Content)
		}
		if chain, err := jks.GetPrivateKeyEntryCertificateChain(alias); err == nil && len(chain) > 0 {
			s.trust(chain[0].Content)
		}
		if entry, err := jks.GetPrivateKeyEntry(alias, password); err == nil && s.Identity == nil {
			key, err := x509.ParsePKCS8PrivateKey(entry.PrivateKey)
			if err != nil {
				continue
			}
			s.Identity = &tls.Certificate{PrivateKey: key}
			for _, certificate := range entry.CertificateChain {
				s.Identity.Certificate = append(s.Identity.Certificate, certificate.Content)
			}
		}
	}
	return nil
}

func (s *Store) readPKCS12(data []byte, password string) (err error) {
	s.Trusted, err = pkcs12.DecodeTrustStore(data, password)
	if errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return errPassword
	}
	key, leaf, authorities, keyErr := pkcs12.DecodeChain(data, password)
	if keyErr != nil {
		return err
	}
	s.Trusted = []*x509.Certificate{leaf}
	s.Identity = &tls.Certificate{PrivateKey: key, Certificate: [][]byte{leaf.Raw}}
	for _, authority := range authorities {
		s.Trusted = append(s.Trusted, authority)
		s.Identity.Certificate = append(s.Identity.Certificate, authority.Raw)
	}
	return nil
}
