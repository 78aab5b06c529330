package testcluster

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
)

// The one user of a SecuredBroker, by any mechanism. It is also the name in the client certificate.
const (
	BrokerUser     = "client"
	BrokerPassword = "right-broker-password"
)

// SecuredBroker is a Kafka cluster of its own that enforces ACLs. Clients of Addr may do anything.
type SecuredBroker struct {
	*Broker
	// SASL and SASLOverTLS take PLAIN, both kinds of SCRAM and OAUTHBEARER. MutualTLS wants a client certificate.
	SASL, SASLOverTLS, MutualTLS string
	TLS                          *TLS
}

// StartSecuredBroker starts a broker on which BrokerUser has no rights yet, and waits until it serves.
func (e *Environment) StartSecuredBroker(ctx context.Context) (*SecuredBroker, error) {
	if !e.CanLaunch() {
		return nil, ErrCannotLaunch
	}
	dir, err := os.MkdirTemp(e.root, "broker-")
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(ctx, 3)
	if err != nil {
		return nil, err
	}
	b := &SecuredBroker{SASL: address(ports[0]), SASLOverTLS: address(ports[1]), MutualTLS: address(ports[2])}
	if b.TLS, err = NewTLS(dir); err != nil {
		return nil, err
	}
	if b.Broker, err = launchBroker(ctx, dir, b.options()); err != nil {
		return nil, err
	}
	e.onClose(b.Close)

	client, err := b.client()
	if err == nil {
		defer client.Close()
		err = b.process.await(ctx, client.Ping)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *SecuredBroker) options() brokerOptions {
	options := brokerOptions{
		listeners: []string{"SASL_PLAINTEXT://" + b.SASL, "SASL_SSL://" + b.SASLOverTLS, "SSL://" + b.MutualTLS},
		properties: map[string]string{
			"listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL",
			"authorizer.class.name":          "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
			"super.users":                    "User:ANONYMOUS",
			"sasl.enabled.mechanisms":        "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
			"ssl.client.auth":                "required",
			"ssl.principal.mapping.rules":    "RULE:^CN=(.*)$/$1/",
			"ssl.keystore.type":              "PKCS12",
			"ssl.keystore.location":          b.TLS.keystore,
			"ssl.keystore.password":          storePassword,
			"ssl.truststore.type":            "PKCS12",
			"ssl.truststore.location":        b.TLS.truststore,
			"ssl.truststore.password":        storePassword,
		},
	}
	for mechanism, login := range map[string]string{
		"plain":         fmt.Sprintf("plain.PlainLoginModule required user_%s=%q;", BrokerUser, BrokerPassword),
		"scram-sha-256": "scram.ScramLoginModule required;",
		"scram-sha-512": "scram.ScramLoginModule required;",
		"oauthbearer":   `oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";`,
	} {
		for _, listener := range []string{"sasl_plaintext", "sasl_ssl"} {
			options.properties["listener.name."+listener+"."+mechanism+".sasl.jaas.config"] = "org.apache.kafka.common.security." + login
		}
	}
	for _, mechanism := range []string{"SCRAM-SHA-256", "SCRAM-SHA-512"} {
		options.formatArgs = append(options.formatArgs, "--add-scram", fmt.Sprintf("%s=[name=%s,password=%s]", mechanism, BrokerUser, BrokerPassword))
	}
	return options
}

// Token returns an unsigned token for BrokerUser, which the broker takes until it expires.
func (*SecuredBroker) Token(expires time.Time) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"none"}`)) + "." + encode(fmt.Appendf(nil, `{"sub":%q,"exp":%d}`, BrokerUser, expires.Unix())) + "."
}

// Allow gives BrokerUser rights, and waits until the broker knows of them.
func (b *SecuredBroker) Allow(ctx context.Context, rights *kadm.ACLBuilder) error {
	client, err := b.client()
	if err != nil {
		return err
	}
	defer client.Close()
	admin := kadm.NewClient(client)
	rights = rights.Allow("User:" + BrokerUser).AllowHosts("*").ResourcePatternType(kadm.ACLPatternLiteral)
	if _, err := admin.CreateACLs(ctx, rights); err != nil {
		return err
	}
	return poll(ctx, func(ctx context.Context) error {
		results, err := admin.DescribeACLs(ctx, rights)
		for _, result := range results {
			if len(result.Described) == 0 {
				return errors.New("the broker does not list the ACL")
			}
		}
		return err
	})
}

// Close kills the broker.
func (b *SecuredBroker) Close() error { return b.process.kill() }
