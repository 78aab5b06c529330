package provider_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

// writeOnly is the argument that sets the key "opaque" from a variable that state never sees.
const writeOnly = "config_wo = { opaque = var.secret }"

func (s *scenario) withSecretVariable(value string) *scenario {
	s.t.Helper()
	needCLI(s.t, "1.11")
	s.write("variables.tf", block(`variable "secret"`, "type = string", "ephemeral = true"))
	s.setenv("TF_VAR_secret=" + value)
	return s
}

func (s *scenario) stateOmits(secrets ...string) {
	s.t.Helper()
	for _, secret := range secrets {
		equal(s.t, "state holds "+secret, strings.Contains(s.read("terraform.tfstate"), secret), false)
	}
}

func TestAccSecrets_writeOnly(t *testing.T) {
	s := newScenario(t).withSecretVariable("first-secret")
	s.configure(source("a", nil, writeOnly)).apply().quietly()
	s.plan(noChanges).quietly()

	s.withSecretVariable("second-secret").apply().says("config_wo differs from the cluster in: opaque").omits("-secret")
	equal(t, "rotated secret", s.config("a")["opaque"], "second-secret")

	s.editByHand("a", keys{"opaque": "drifted-secret"})
	s.apply().says("config_wo differs").omits("-secret")
	equal(t, "repaired secret", s.config("a")["opaque"], "second-secret")

	s.configure(source("a", keys{"batch.size": "2"}, writeOnly)).apply().says(`"batch.size" = "2"`)
	equal(t, "secret after another change", s.config("a")["opaque"], "second-secret")
	s.stateOmits("-secret")

	s.configure(source("a", keys{"batch.size": "2"})).apply().omits("-secret")
	equal(t, "dropped secret", s.config("a")["opaque"], "")
	s.stateOmits("-secret")
	s.plan(noChanges)
}

func TestAccSecrets_writeOnlyVersion(t *testing.T) {
	s := newScenario(t).withSecretVariable("first-secret")
	s.configure(source("a", nil, writeOnly, "config_wo_version = 1")).apply()
	s.withSecretVariable("second-secret").plan(noChanges)

	s.configure(source("a", nil, writeOnly, "config_wo_version = 2")).apply()
	equal(t, "secret", s.config("a")["opaque"], "second-secret")

	s.withSecretVariable("third-secret").configure(source("a", keys{"batch.size": "2"}, writeOnly, "config_wo_version = 2")).apply()
	equal(t, "secret sent with another change", s.config("a")["opaque"], "third-secret")
}

func TestAccSecrets_writeOnlyOnOldCLI(t *testing.T) {
	s := newScenario(t)
	if atLeast(cli.Version.String(), "1.11") {
		t.Skip("needs a CLI before 1.11")
	}
	s.configure(source("a", nil, `config_wo = { opaque = "x" }`)).applyFails().says("1.11").wrote()
}

func TestAccSecrets_newSecretRecoversTask(t *testing.T) {
	s := newScenario(t)
	secret := func(fails string) *scenario {
		return s.configure(source("a", nil, fmt.Sprintf(`config_sensitive = { "fail.task.start" = %q }`, fails), keep))
	}
	secret("no").apply()
	secret("true").applyFails()
	secret("no longer").apply()
	s.isNow("a", "RUNNING RUNNING")
}

func TestAccSecrets_literalInConfigWarns(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", keys{"db.password": "p4ssw0rd", "opaque": "t0ps3cret"})).plan(changes).says("Secret in config", "db.password, opaque")

	innocent := keys{"primary.key.mode": "record_key", "key.converter": "org.apache.kafka.connect.storage.StringConverter", "password": "$${vault:path:key}"}
	s.configure(source("a", innocent)).plan(changes).quietly()
}

func TestAccSecrets_addedByHand(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil)).apply()
	s.editByHand("a", keys{"opaque": "typed-secret", "url": "postgres://app:url-secret@db/app"})

	s.apply("-refresh-only").omits("-secret")
	s.stateOmits("-secret")
	s.apply().says("Secrets that were added on the cluster will be removed: opaque, url").omits("-secret")
	equal(t, "keys", len(s.config("a")), 3)
	s.plan(noChanges).quietly()
}

func TestAccSecrets_importHoldsThemBack(t *testing.T) {
	s := newScenario(t)
	s.createByHand("a", keys{"opaque": "typed-secret", "db.password": "named-secret", "batch.size": "1"})
	s.configure(providerBlock(), block("import", "to = "+address("a"), fmt.Sprintf("id = %q", s.name("a"))))
	s.plan(changes, "-generate-config-out=generated.tf").omits("-secret")
	equal(t, "generated file has a secret", strings.Contains(s.read("generated.tf"), "-secret"), false)
	s.apply().says("1 imported, 0 added, 0 changed").wrote()
	s.plan(noChanges).says("Secrets are not managed", "db.password, opaque")

	s.write("generated.tf", "")
	s.configure(source("a", keys{"batch.size": "2"})).apply()
	live := s.config("a")
	equal(t, "secrets after an update", live["opaque"]+" "+live["db.password"], "typed-secret named-secret")
	s.stateOmits("-secret")
	s.configure(source("a", nil, "name = "+nameOf("b"))).applyFails().says("Only the old connector has the values of db.password, opaque").wrote()

	s.configure(source("a", keys{"batch.size": "2"}, `config_sensitive = { opaque = "typed-secret" }`, `ignore_config_keys = ["db.*"]`)).apply().wrote()
	s.plan(noChanges).quietly()
}

func TestAccSecrets_importNeedsThePluginsKeys(t *testing.T) {
	s := newScenario(t)
	s.createByHand("a", keys{"opaque": "typed-secret"})
	s.inject("", "^/connector-plugins", 0, page(http.StatusForbidden))
	s.configure(source("a", nil)).run("import", address("a"), s.name("a")).exits(1).says("are passwords", "403")
	s.stateOmits("-secret")
}

func TestAccSecrets_ignoredKeys(t *testing.T) {
	s := newScenario(t)
	const ignore = `ignore_config_keys = ["owner", "ops.*"]`
	s.configure(source("a", nil, ignore)).apply()
	s.editByHand("a", keys{"owner": "ops", "ops.tier": "1", "__internal.config.version": "7"})
	s.plan(noChanges).quietly()

	s.configure(source("a", keys{"batch.size": "2"}, ignore)).apply()
	live := s.config("a")
	equal(t, "ignored keys", live["owner"]+" "+live["ops.tier"], "ops 1")

	s.configure(source("a", keys{"batch.size": "2"}, `ignore_config_keys = ["owner"]`)).plan(changes).says("no longer ignored will be overwritten or removed: ops.tier.")
}

// masking makes the worker hide two keys, as some vendors' workers do.
func masking(mask string) faultproxy.Fault {
	masked := regexp.MustCompile(`("(?:opaque|password)":)"[^"]*"`)
	return faultproxy.On("", "^/connectors", 0, faultproxy.Rewrite(func(body []byte) []byte {
		return masked.ReplaceAll(body, []byte(`$1"`+mask+`"`))
	}))
}

func TestAccSecrets_maskingWorker(t *testing.T) {
	acceptance(t)
	for _, mask := range []string{"********", "••••••••"} {
		t.Run(mask, func(t *testing.T) {
			s := newScenario(t)
			s.proxy.Intercept(masking(mask))
			config := func(secret string) *scenario {
				return s.configure(source("a", keys{"password": "$${vault:path:key}"}, fmt.Sprintf("config_sensitive = { opaque = %q }", secret)))
			}
			config("first-secret").apply()
			s.plan(noChanges).quietly()
			config("second-secret").apply().quietly()
			equal(t, "secret", s.config("a")["opaque"], "second-secret")

			s.configure(source("a", keys{"password": "$${vault:path:key}", "batch.size": "2"}, `ignore_config_keys = ["opaque"]`))
			s.applyFails().says("masks the value of opaque").wrote()
		})
	}
}
