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
		transforms.encrypt.secret fs.azure.account.key.acct.dfs.core.windows.net fs.azure.sas.box.acct.blob.core.windows.net
		fs.azure.account.oauth2.client.secret.acct.dfs.core.windows.net http.token.api.example.com api.key.primary auth.token.2
		db.password.grid function.key functionKey apim.subscription.key segment.write.key http.headers.Cookie`
	const harmless = `name key.converter key.converter.schemas.enable primary.key.mode primary.key.fields message.key.columns key.ignore pk.mode
		partition.key transforms.createKey.type transforms.secret.fields transforms.password.replacement aws.access.key.id
		s3.credentials.provider.class gcs.credentials.path value.converter.basic.auth.credentials.source ssl.keystore.location
		sasl.oauthbearer.token.endpoint.url iceberg.catalog.token-refresh-enabled aws.secret.name secret.properties secret.bundle.id
		database.user snowflake.user.name connection.url cache.bypass fs.azure.account.auth.type.acct.dfs.core.windows.net
		fs.azure.account.oauth2.client.id.acct.dfs.core.windows.net api.key.header api.key.location token.refresh.window rabbitmq.routing.key
		ssl.key.store.type client.key.alias private.key.file password.encoder.iterations`
	for keys, want := range map[string]bool{secret: true, harmless: false} {
		for key := range strings.FieldsSeq(keys) {
			if got := IsSecretKey(key); got != want {
				t.Errorf("%s: got %t", key, got)
			}
		}
	}
}

const (
	generated = "q7Zp2LxV9mKd4RtB8wNc3HyF"
	uuid      = "3f2b8c1e-7a4d-4e9b-b6c0-5d1f9e8a2c47"
)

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

		{"http.headers", "Accept: text/plain, X-Acme-Auth: hunter2", true},
		{"http.headers", "Accept:text/plain|acme-signature:hunter2", true},
		{"http.headers", "Authorization: Splunk hunter2", true},
		{"http.headers", "Authorization=Token hunter2", true},
		{"http.headers", "Cookie: a=1; sid=hunter2", true},
		{"http.headers", "X-Acme-Team: " + generated, true},
		{"http.headers", `{"Accept":"*/*","X-Acme-Team":"` + generated + `"}`, true},
		{"http.headers.X-Acme-Team", generated, true},
		{"extra", "DD-API-KEY: hunter2", true},
		{"http.headers", "X-Acme-Auth: ${env:KEY}", false},
		{"http.headers", "Authorization: Splunk ${file:/s:key}, Accept: */*", false},
		{"http.headers", "Content-Type: application/json; charset=utf-8, User-Agent: connect/1.2, X-Api-Version: 2024-06-01", false},
		{"http.headers", "X-Tenant-Id: " + generated + ", Idempotency-Key: orders, X-Auth-Type: basic", false},
		{"http.headers.X-Request-Id", generated, false},
		{"transforms.h.headers", "trace-id,auth-token", false},

		{"url", "https://fn.example.com/api/run?code=" + generated, true},
		{"url", "https://api.example.com/v1?format=json&key=" + generated, true},
		{"url", "https://api.example.com/v1?auth=hunter2", true},
		{"url", "https://b.example.com/o?X-Amz-Signature=0a1b", true},
		{"url", "https://api.example.com/v1?key=orders&code=200&project_id=" + generated, false},
		{"url", "https://api.example.com/v1?key=${env:KEY}", false},
		{"url", "https://" + generated + "@errors.example.com/1", true},
		{"url", "https://hooks.example.com/services/T01/B02/" + generated, true},
		{"url", "https://hooks.example.com/catch/123/b7k2m9q/", true},
		{"url", "https://api.example.com/bot123:" + generated + "/send", true},
		{"webhook.url", "https://chat.example.com/in/" + uuid, true},
		{"url", "https://hooks.example.com/services/${env:HOOK}", false},
		{"url", "https://api.example.com/getUserByIdAndName?sort=byLastNameThenById", false},
		{"webhook.url", "https://example.com/webhooks/v2/orders", false},
		{"url", "https://login.example.com/" + uuid + "/oauth2/v2.0/token", false},
		{"url", "mongodb://h/?authMechanismProperties=SERVICE_NAME:db,AWS_SESSION_TOKEN:hunter2", true},
		{"url", "jdbc:postgresql://h/db?options=-c%20password%3Dhunter2", true},
		{"url", "mongodb://h/?authMechanismProperties=AWS_SESSION_TOKEN:${env:T}&readPreferenceTags=dc:ny", false},
		{"transforms.cast.spec", "id:int32,token:string", false},

		{"acme.key", generated, true},
		{"acme.key", "orders", false},
		{"kms.key", uuid, false},
		{"public.key", generated, false},
		{"anything", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", true},
		{"database.sslkey", "/etc/ssl/client.pk8", false},
		{"gcs.credentials", "secrets/account.json", false},
		{"private.key", `C:\keys\client.pem`, false},
		{"private.key", "/run/secrets/key", false},
		{"private.key", "/" + generated + "/x", true},
		{"password", "/etc/ssl/client.pem", true},
		{"typed", "/etc/ssl/client.pem", true},
		{"query", "SELECT id, password FROM users WHERE id = 1", false},
	}
	for _, test := range tests {
		if got := (PasswordKeys{"typed": true}).IsSecret(test.key, test.value); got != test.want {
			t.Errorf("%s = %s: got %t", test.key, test.value, got)
		}
	}
}

func TestOnlyTheCredentialIsRedacted(t *testing.T) {
	for text, want := range map[string]string{
		"sent Accept: */*, X-Acme-Auth: hunter2":                   "sent Accept: */*, X-Acme-Auth: [redacted]",
		"POST https://hooks.example.com/T01/" + generated + " 404": "POST https://hooks.example.com/T01/[redacted] 404",
		"GET https://example.com/?code=" + generated + "&v=1":      "GET https://example.com/?code=[redacted]&v=1",
		"reset-token: java.io.IOException":                         "reset-token: java.io.IOException",
		"Authorization: denied for this role":                      "Authorization: denied for this role",
	} {
		if got := new(Redactor).Redact(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADeclaredValueStaysInConfigThoughItIsASecret(t *testing.T) {
	declared := config{"http.headers": "X-Acme-Auth: hunter2", "function.key": generated}
	observed := Declaration{Plain: declared}.Observe(declared, nil)
	expectConfig(t, "config", observed.Plain, declared)
	expectKeys(t, "withheld", observed.Withheld, nil)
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

func TestPinnedVersion(t *testing.T) {
	pins := config{"connector.plugin.version": " 1.0 ", "transforms.t.plugin.version": "[2,3)", "key.converter.plugin.version": "${env:V}"}
	for prefix, want := range map[string]string{"": "1.0", "transforms.t.": "[2,3)", "key.converter.": "", "value.converter.": ""} {
		if got := PinnedVersion(pins, prefix); got != want {
			t.Errorf("%q: got %q, want %q", prefix, got, want)
		}
	}
}
