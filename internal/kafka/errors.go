package kafka

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"

	"github.com/twmb/franz-go/pkg/kerr"
)

const checkNetwork = "Check bootstrap_servers in kafka, and that the addresses which the brokers advertise can be reached from here"

func partitionError(p Partition, err error) error {
	return fmt.Errorf("partition %d of topic %q: %w", p.Number, p.Topic, err)
}

// denied names the ACL that a request lacked.
func denied(operation, resource, name string) error {
	return fmt.Errorf("access is denied. The provider's Kafka user needs an ACL that allows %s on %s %q", operation, resource, name)
}

// explain adds the argument to check, for a failure that points to one.
func explain(err error) error {
	var advice string
	network, isNetwork := errors.AsType[*net.OpError](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, kerr.SaslAuthenticationFailed):
		advice = "Check the credentials in kafka.sasl"
	case errors.Is(err, kerr.UnsupportedSaslMechanism), errors.Is(err, kerr.IllegalSaslState):
		advice = "Check that this listener takes the mechanism in kafka.sasl"
	case isUntrusted:
		advice = "Check the host name, and root_ca_file in kafka.tls"
	case isNetwork && network.Op == "remote error": // a TLS alert
		advice = "If the brokers want a client certificate, check auth_crt and auth_key in kafka.tls"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		advice = "Check that kafka.tls and kafka.sasl are what this listener expects"
	case isNetwork:
		advice = checkNetwork
	default:
		return err
	}
	return fmt.Errorf("%w\n\n%s", err, advice+".")
}
