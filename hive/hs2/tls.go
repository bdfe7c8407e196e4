package hs2

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"

	"github.com/hiveset/hiveset/hive/hs2/internal/keystore"
)

func tlsConfig(ps parts, host string) (*tls.Config, error) {
	var roots *x509.CertPool // nil means the system's
	if path := ps.get(partTrustStore); path != "" {
		store, err := keystore.Read(path, ps.get(partTrustStorePassword), partTrustStorePassword)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", partTrustStore, err)
		}
		roots = x509.NewCertPool()
		for _, certificate := range store.Trusted {
			roots.AddCert(certificate)
		}
	}
	config := &tls.Config{
		ServerName: host,
		// verifyServer stands in for Go's check, which would turn away certificates that Beeline takes.
		InsecureSkipVerify: true,
		VerifyConnection:   func(state tls.ConnectionState) error { return verifyServer(state.PeerCertificates, roots, host) },
	}
	if ps.get(partTwoWay) == "true" {
		path := ps.get(partKeyStore)
		store, err := keystore.Read(path, ps.get(partKeyStorePassword), partKeyStorePassword)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", partKeyStore, err)
		}
		if store.Identity == nil {
			return nil, fmt.Errorf("%s: %q holds no private key, or none that %s opens", partKeyStore, path, partKeyStorePassword)
		}
		config.Certificates = []tls.Certificate{*store.Identity}
	}
	return config, nil
}

// verifyServer checks the chain and the name. As in Java, the common name counts in a
// certificate without DNS names, which is what keytool makes unless told otherwise.
func verifyServer(chain []*x509.Certificate, roots *x509.CertPool, host string) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	leaf := *chain[0]
	if len(leaf.DNSNames) == 0 {
		leaf.DNSNames = []string{leaf.Subject.CommonName}
	}
	_, err := leaf.Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
	if err == nil && leaf.VerifyHostname(host) != nil {
		err = fmt.Errorf("it is for %q, and the URL names %s", leaf.DNSNames, host)
	}
	if err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}
