package provider

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// pemInput is PEM data, and the argument that gave it.
type pemInput struct {
	argument string
	data     []byte
}

func (a *arguments) tls(m providerModel) *tls.Config {
	config := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		InsecureSkipVerify: a.flag("tls_auth_is_insecure", m.TLSAuthIsInsecure, false), //nolint:gosec // only if the user asks
	}
	ca := a.pem("tls_root_ca_file", m.TLSRootCAFile, "tls_root_ca_pem", m.TLSRootCAPEM)
	certificate := a.pem("tls_auth_crt", m.TLSAuthCrt, "tls_auth_crt_pem", m.TLSAuthCrtPEM)
	key := a.pem("tls_auth_key", m.TLSAuthKey, "tls_auth_key_pem", m.TLSAuthKeyPEM)
	if a.diags.HasError() {
		return config
	}

	if ca != nil {
		if config.RootCAs, _ = x509.SystemCertPool(); config.RootCAs == nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM(ca.data) {
			a.reject(ca.argument, "it holds no PEM certificate")
		}
	}
	switch {
	case certificate == nil && key == nil:
	case certificate == nil || key == nil:
		a.rejectUnquoted("Incomplete client certificate", "A client certificate needs both tls_auth_crt (or tls_auth_crt_pem) and tls_auth_key (or tls_auth_key_pem).")
	default:
		pair, err := tls.X509KeyPair(certificate.data, key.data)
		if err != nil {
			a.reject(certificate.argument, fmt.Sprintf("it and %s must be a PEM certificate and its unencrypted key (%s)", key.argument, err))
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config
}

// pem reads whichever of a path and a text argument is set.
func (a *arguments) pem(fileName string, fileValue types.String, textName string, textValue types.String) *pemInput {
	file, text := fileValue.ValueString(), textValue.ValueString()
	if file == "" && text == "" {
		file, text = setting(fileName, fileValue), setting(textName, textValue)
	}
	input := &pemInput{textName, []byte(text)}
	switch {
	case file == "" && text == "":
		return nil
	case strings.Contains(file, "-----BEGIN"):
		a.rejectUnquoted("Invalid "+fileName, fmt.Sprintf("%s takes a path. Give PEM text in %s.", fileName, textName))
	case file != "" && text != "":
		a.reject(fileName, fmt.Sprintf("%s is set too; keep one", textName))
	case file != "":
		data, err := os.ReadFile(file) //nolint:gosec // the user's own file
		if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
			a.reject(fileName, "cannot read the file: "+unreadable.Err.Error()) // without the "path", which may be an encoded key
		}
		input = &pemInput{fileName, data}
	}
	input.data = bytes.TrimPrefix(input.data, []byte("\uFEFF"))
	return input
}
