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

// tlsModel is the TLS arguments for Connect or for Kafka, whose names differ only by a prefix.
type tlsModel struct {
	RootCAFile     types.String `tfsdk:"root_ca_file"`
	RootCAPEM      types.String `tfsdk:"root_ca_pem"`
	AuthCrt        types.String `tfsdk:"auth_crt"`
	AuthCrtPEM     types.String `tfsdk:"auth_crt_pem"`
	AuthKey        types.String `tfsdk:"auth_key"`
	AuthKeyPEM     types.String `tfsdk:"auth_key_pem"`
	AuthIsInsecure types.Bool   `tfsdk:"auth_is_insecure"`
}

func (m providerModel) tlsModel() tlsModel {
	return tlsModel{
		RootCAFile: m.TLSRootCAFile, RootCAPEM: m.TLSRootCAPEM,
		AuthCrt: m.TLSAuthCrt, AuthCrtPEM: m.TLSAuthCrtPEM,
		AuthKey: m.TLSAuthKey, AuthKeyPEM: m.TLSAuthKeyPEM,
		AuthIsInsecure: m.TLSAuthIsInsecure,
	}
}

func (a *arguments) tls(prefix string, m tlsModel) *tls.Config {
	config := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		InsecureSkipVerify: a.flag(prefix+"auth_is_insecure", m.AuthIsInsecure, false), //nolint:gosec // only if the user asks
	}
	ca := a.pem(prefix+"root_ca_file", m.RootCAFile, prefix+"root_ca_pem", m.RootCAPEM)
	certificate := a.pem(prefix+"auth_crt", m.AuthCrt, prefix+"auth_crt_pem", m.AuthCrtPEM)
	key := a.pem(prefix+"auth_key", m.AuthKey, prefix+"auth_key_pem", m.AuthKeyPEM)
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
		a.rejectUnquoted("Incomplete client certificate",
			fmt.Sprintf("A client certificate needs both %[1]sauth_crt (or %[1]sauth_crt_pem) and %[1]sauth_key (or %[1]sauth_key_pem).", prefix))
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
