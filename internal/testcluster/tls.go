package testcluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"

	"software.sslmate.com/src/go-pkcs12"
)

const storePassword = "testcluster"

// TLS is a private CA with a server and a client certificate. The named files
// are PEM.
type TLS struct {
	CAFile, ClientCertFile, ClientKeyFile string
	// RequireClientCert makes workers refuse a client that shows none.
	RequireClientCert bool

	keystore, truststore string
	client               *tls.Config
}

// NewTLS writes fresh certificates to dir. The server's is valid for 127.0.0.1
// and localhost.
func NewTLS(dir string) (*TLS, error) {
	ca, err := issue(nil, &x509.Certificate{
		Subject: pkix.Name{CommonName: "testcluster CA"},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	})
	if err != nil {
		return nil, err
	}
	worker, err := issue(ca, &x509.Certificate{
		Subject:  pkix.Name{CommonName: "worker"},
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.ParseIP(loopback)},
		// A follower is the leader's client.
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return nil, err
	}
	client, err := issue(ca, &x509.Certificate{
		Subject:     pkix.Name{CommonName: "client"},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return nil, err
	}

	roots := x509.NewCertPool()
	roots.AddCert(ca.Leaf)
	t := &TLS{
		CAFile:         filepath.Join(dir, "ca.pem"),
		ClientCertFile: filepath.Join(dir, "client.pem"),
		ClientKeyFile:  filepath.Join(dir, "client-key.pem"),
		keystore:       filepath.Join(dir, "keystore.p12"),
		truststore:     filepath.Join(dir, "truststore.p12"),
		client:         &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{*client}},
	}
	if err := t.write(ca, worker, client); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *TLS) write(ca, worker, client *tls.Certificate) error {
	clientKey, err := x509.MarshalPKCS8PrivateKey(client.PrivateKey)
	if err != nil {
		return err
	}
	// Connect's REST server reads no PEM.
	chain := []*x509.Certificate{ca.Leaf}
	keystore, err := pkcs12.Modern2023.Encode(worker.PrivateKey, worker.Leaf, chain, storePassword)
	if err != nil {
		return err
	}
	truststore, err := pkcs12.Modern2023.EncodeTrustStore(chain, storePassword)
	if err != nil {
		return err
	}
	for path, content := range map[string][]byte{
		t.CAFile:         pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Leaf.Raw}),
		t.ClientCertFile: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: client.Leaf.Raw}),
		t.ClientKeyFile:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: clientKey}),
		t.keystore:       keystore,
		t.truststore:     truststore,
	} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (t *TLS) workerProperties() map[string]string {
	const prefix = "listeners.https.ssl."
	clientAuth := "none"
	if t.RequireClientCert {
		clientAuth = "required"
	}
	return map[string]string{
		prefix + "keystore.type":       "PKCS12",
		prefix + "keystore.location":   t.keystore,
		prefix + "keystore.password":   storePassword,
		prefix + "key.password":        storePassword,
		prefix + "truststore.type":     "PKCS12",
		prefix + "truststore.location": t.truststore,
		prefix + "truststore.password": storePassword,
		prefix + "client.auth":         clientAuth,
	}
}

// issue signs template with a new key. A nil issuer makes it self-signed.
func issue(issuer *tls.Certificate, template *x509.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(0, 1, 0)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, nil
}
