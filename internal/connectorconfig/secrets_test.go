package connectorconfig

import (
	"strings"
	"testing"
)

func TestIsSecretKey(t *testing.T) {
	const secret = `password database.password database.sslpassword connection.password db.password.primary DB_PASSWORD smtp.pass
		iceberg.catalog.jdbc.password iceberg.catalog.s3.secret-access-key iceberg.catalog.s3.session-token iceberg.catalog.credential
		iceberg.catalog.token iceberg.hadoop.fs.s3a.secret.key mongodb.password mongodb.connection.string aws.secret.access.key aws.secretKey
		s3.sse.customer.key snowflake.private.key snowflake.private.key.passphrase snowflake.oauth.client.secret sasl.jaas.config
		consumer.override.sasl.jaas.config value.converter.basic.auth.user.info producer.override.ssl.key.password
		source.cluster.ssl.keystore.key gcs.credentials.json azblob.account.key splunk.hec.token datadog.api_key confluent.license
		transforms.encrypt.secret`
	const harmless = `name key.converter key.converter.schemas.enable primary.key.mode primary.key.fields message.key.columns key.ignore pk.mode
		partition.key transforms.createKey.type transforms.secret.fields transforms.password.replacement aws.access.key.id
		s3.credentials.provider.class gcs.credentials.path value.converter.basic.auth.credentials.source ssl.keystore.location
		sasl.oauthbearer.token.endpoint.url iceberg.catalog.token-refresh-enabled aws.secret.name secret.properties secret.bundle.id
		database.user snowflake.user.name connection.url cache.bypass`
	for keys, want := range map[string]bool{secret: true, harmless: false} {
		for key := range strings.FieldsSeq(keys) {
			if got := IsSecretKey(key); got != want {
				t.Errorf("%s: got %t", key, got)
			}
		}
	}
}

func TestIsSecret(t *testing.T) {
	const jaas = `org.apache.kafka.common.security.plain.PlainLoginModule required username="me" password=`
	tests := []struct {
		key, value string
		want       bool
	}{
		{"password", "1", true},
		{"password", "", false},
		{"password", "${file:/s.properties:password}", false},
		{"password", "salt${env:PW}", true},
		{"password", "${notAProvider}", true},
		{"typed", "x", true},
		{"typed", "${env:PW}", false},
		{"use.password", "true", false},
		{"basic.auth.user.info", "${env:U}:${env:PW}", false},
		{"sasl.jaas.config", jaas + `"hunter2";`, true},
		{"sasl.jaas.config", jaas + `"${file:/s:pw}";`, false},

		{"url", "mongodb://me:hunter2@h1:27017,h2:27017/db", true},
		{"url", "mongodb://h1:27017,h2:27017/db?appName=me@corp", false},
		{"url", "redis://:hunter2@host", true},
		{"url", "mongodb://me:${file:/s:pw}@host", false},
		{"url", "mongodb://${env:U}:${env:PW}@host", false},
		{"url", "mongodb://${file:/s:user}:hunter2@host", true},
		{"url", "jdbc:postgresql://host:5432/db?user=me&password=hunter2", true},
		{"url", "jdbc:postgresql://host:5432/db?user=me&password=${file:/s:pw}&ssl=true", false},
		{"url", "jdbc:postgresql://host:5432/db?user=me&password=&ssl=true", false},
		{"url", "jdbc:sqlserver://host:1433;user=me@corp;password={a;b}", true},
		{"url", "jdbc:sqlserver://host:1433;user=me@corp;password=${env:PW}", false},
		{"url", "jdbc:oracle:thin:me/hunter2@host:1521/db", true},
		{"url", "jdbc:oracle:thin:@//host:1521/db", false},
		{"url", "https://acct.blob.core.windows.net/c?sv=2024&sig=abc%3D", true},
		{"url", "abfss://container@acct.dfs.core.windows.net/", false},
		{"headers", "Authorization: Bearer abc.def.ghi", true},
		{"headers", "Authorization: Bearer ${env:TOKEN}", false},
		{"keyfile", `{"private_key":"-----BEGIN PRIVATE KEY-----\nabc"}`, true},
		{"ca", "-----BEGIN CERTIFICATE-----\nabc=\n-----END CERTIFICATE-----", false},
		{"query", "SELECT id, password FROM users WHERE id = 1", false},
	}
	for _, test := range tests {
		if got := (PasswordKeys{"typed": true}).IsSecret(test.key, test.value); got != test.want {
			t.Errorf("%s = %s: got %t", test.key, test.value, got)
		}
	}
}

func TestSecretKeys(t *testing.T) {
	got := PasswordKeys{"typed": true}.SecretKeys(config{"typed": "x", "password": "x", "token": "${env:T}", "topics": "x"})
	expectKeys(t, "secret keys", got, []string{"password", "typed"})
}

func TestPluginClasses(t *testing.T) {
	got := PluginClasses(config{
		ClassKey: "Sink", "value.converter": "Json", "value.converter.type": "x", "transforms": "t",
		"transforms.t.type": "Cast", "transforms.t.target.type": "x", "predicates.p.type": "HasHeader",
	})
	expectConfig(t, "classes", got, config{"": "Sink", "value.converter.": "Json", "transforms.t.": "Cast", "predicates.p.": "HasHeader"})
}
