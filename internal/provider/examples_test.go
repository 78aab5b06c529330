package provider_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

var (
	examples = os.DirFS("../../examples")
	// exampleSource matches the provider's address, whatever namespace main.go gives it.
	exampleSource = regexp.MustCompile(`[\w.]+/[\w-]+/kafka-connect\b`)
)

// isExampleFile leaves out what a run by hand may have left in an example's folder.
func isExampleFile(name string) bool {
	return slices.Contains([]string{".tf", ".hcl", ".sql", ".json", ".properties", ".yaml"}, path.Ext(name)) &&
		!strings.Contains(name, ".terraform") && !strings.Contains(name, ".tfvars")
}

// loadExample makes a folder of examples/ the root module, with pairs of old and new text replaced.
func (s *scenario) loadExample(dir string, replacements ...string) {
	s.t.Helper()
	replacer, complete := strings.NewReplacer(replacements...), false
	must(s.t, fs.WalkDir(examples, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isExampleFile(name) {
			return err
		}
		content, err := fs.ReadFile(examples, name)
		complete = complete || exampleSource.Match(content)
		s.write(strings.TrimPrefix(name, dir), replacer.Replace(exampleSource.ReplaceAllString(string(content), providerAddress)))
		return err
	}))
	// A snippet for the reference pages borrows the harness's required_providers.
	if complete {
		must(s.t, os.Remove(filepath.Join(s.workspace.Dir, "harness.tf")))
	}
	s.run("get").exits(0)
}

// setVariable takes HCL, or plain text for a string.
func (s *scenario) setVariable(name, format string, args ...any) {
	s.setenv("TF_VAR_" + name + "=" + fmt.Sprintf(format, args...))
}

func TestAccExample_validate(t *testing.T) {
	acceptance(t)
	needTerraform(t, "1.14")
	dirs := map[string]bool{}
	must(t, fs.WalkDir(examples, ".", func(name string, _ fs.DirEntry, err error) error {
		if isExampleFile(name) && (path.Ext(name) == ".tf" || path.Ext(name) == ".hcl") {
			dirs[path.Dir(name)] = true
		}
		return err
	}))
	if !dirs["provider"] {
		t.Fatalf("found only %v", dirs)
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		t.Run(dir, func(t *testing.T) {
			s := scenarioOn(t, env.Connect)
			s.loadExample(dir)
			s.run("validate", "-query").exits(0).quietly()
		})
	}
}

func TestAccExample_functions(t *testing.T) {
	acceptance(t)
	needCLI(t, "1.8")
	for name, want := range map[string]string{
		"decode_json":       `"connector.class":"FileStreamSink","tasks.max":"2"},"name":"orders"}`,
		"decode_properties": `"topics":"orders,refunds"},"name":"orders"}`,
	} {
		s := scenarioOn(t, env.Connect)
		s.loadExample("functions/" + name)
		s.apply()
		if got := s.output("decoded"); !strings.HasSuffix(got, want) {
			t.Errorf("%s gives %s, want it to end in %s", name, got, want)
		}
	}
}

// shopDatabase starts a server that is prepared as examples/postgres-cdc says, with the row coffee.
func shopDatabase(t *testing.T, password string) (postgres *testcluster.Postgres, variable string) {
	t.Helper()
	postgres = ownPostgres(t)
	setup, err := fs.ReadFile(examples, "postgres-cdc/setup.sql")
	must(t, err)
	must(t, postgres.Exec(t.Context(), "DROP PUBLICATION cdc; DROP TABLE orders;\n"+string(setup)+
		"ALTER ROLE debezium PASSWORD '"+password+"'; INSERT INTO orders VALUES (1, 'coffee')"))
	return postgres, fmt.Sprintf("{ host = %q, port = %d, name = %q }", postgres.Host, postgres.Port, postgres.Database)
}

var changedItem = regexp.MustCompile(`"after":\{"id":\d+,"item":"(\w+)"`)

// receivesItems waits for change events that hold these items, each once.
func (w *worker) receivesItems(topic string, want ...string) {
	w.t.Helper()
	settlesAt(w.t, "items in "+topic, func() (items []string) {
		for _, match := range changedItem.FindAllStringSubmatch(strings.Join(w.recordsOf(topic), "\n"), -1) {
			items = append(items, match[1])
		}
		return items
	}, want)
}

func debeziumCluster(t *testing.T) *testcluster.Cluster {
	t.Helper()
	return ownCluster(t, testcluster.Options{Plugins: []testcluster.Plugin{testcluster.Debezium}})
}

func TestAccExample_postgresCDC(t *testing.T) {
	acceptance(t)
	skipIfShort(t)
	needCLI(t, "1.11")
	const password = "cdc-example-password"
	postgres, database := shopDatabase(t, password)
	s := scenarioOn(t, debeziumCluster(t))
	s.loadExample("postgres-cdc")
	s.setVariable("database", "%s", database)
	s.setVariable("database_password", password)

	s.apply().quietly()
	s.receivesItems("shop.public.orders", "coffee")
	must(t, postgres.Exec(t.Context(), "INSERT INTO orders VALUES (2, 'tea')"))
	s.receivesItems("shop.public.orders", "coffee", "tea")
	s.plan(noChanges).quietly()
	s.stateOmits(password)
}

func TestAccExample_environments(t *testing.T) {
	slowSuite(t)
	needCLI(t, "1.11")
	const devPassword, prodPassword = "dev-example-password", "prod-example-password"
	devPostgres, devDatabase := shopDatabase(t, devPassword)
	_, prodDatabase := shopDatabase(t, prodPassword)
	s := scenarioOn(t, debeziumCluster(t))
	dev, prod := s.worker, newWorker(t, debeziumCluster(t))
	s.loadExample("environments")
	s.setVariable("environments", "{ dev = { url = %q, database = %s }, prod = { url = %q, database = %s } }", dev.url, devDatabase, prod.url, prodDatabase)
	s.setVariable("database_passwords", "{ dev = %q, prod = %q }", devPassword, prodPassword)

	s.apply().quietly()
	for w, want := range map[*worker][]string{dev: {"orders-dev", "", ""}, prod: {"orders-prod", "60000", "4096"}} {
		var listed map[string]struct{ Info struct{ Config keys } }
		w.call(http.MethodGet, "/connectors?expand=info", nil, &listed)
		var got []string
		for name, connector := range listed {
			got = append(got, name, connector.Info.Config["heartbeat.interval.ms"], connector.Info.Config["max.batch.size"])
		}
		equal(t, "connectors and their overrides", got, want)
	}
	prod.receivesItems("prod.public.orders", "coffee")

	// Dev takes no snapshot, so it sees only rows that are written once its slot exists.
	eventually(t, "whether dev streams", func() bool {
		return devPostgres.Exec(t.Context(), "SELECT 1 / count(*) FROM pg_stat_replication WHERE state = 'streaming'") == nil
	}, true)
	must(t, devPostgres.Exec(t.Context(), "INSERT INTO orders VALUES (2, 'tea')"))
	dev.receivesItems("dev.public.orders", "tea")
	s.plan(noChanges).quietly()
	s.stateOmits(devPassword, prodPassword)
}

func TestAccExample_s3Iceberg(t *testing.T) {
	acceptance(t)
	skipIfShort(t)
	needCLI(t, "1.11")
	needFullSuite(t)
	catalog := ownPostgres(t)
	store, err := testcluster.StartObjectStore(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Plugins: []testcluster.Plugin{testcluster.Iceberg}}))
	s.loadExample("s3-iceberg")
	s.setVariable("store", "{ endpoint = %q, bucket = %q }", store.Endpoint, store.Bucket)
	s.setVariable("catalog", `{ jdbc_url = "jdbc:postgresql://%s:%d/%s", user = %q }`, catalog.Host, catalog.Port, catalog.Database, catalog.User)
	s.setVariable("secrets", "{ access_key = %q, secret_key = %q, catalog_password = %q }", store.AccessKey, store.SecretKey, catalog.Password)
	s.setVariable("commit_interval_ms", "2000")
	must(t, s.broker().Produce(t.Context(), "events", `{"id":1,"item":"coffee"}`, `{"id":2,"item":"tea"}`))

	s.apply().quietly()
	// A snapshot's manifest list is written when the data file is committed to the table.
	for _, pattern := range []string{`^warehouse/db/events/data/.+\.parquet$`, `^warehouse/db/events/metadata/snap-.+\.avro$`} {
		eventually(t, "whether the bucket holds "+pattern, func() bool {
			objects, err := store.Objects(t.Context())
			must(t, err)
			return slices.ContainsFunc(objects, regexp.MustCompile(pattern).MatchString)
		}, true)
	}
	s.plan(noChanges).quietly()
	s.stateOmits(store.SecretKey, catalog.Password)
}

func TestAccExample_connectorFiles(t *testing.T) {
	s := newScenario(t)
	needCLI(t, "1.8")
	s.put("access.log", "first\nsecond\n")
	s.loadExample("connector-files", "/var/lib/connect", s.dir, "access-log", s.name("log"))

	s.apply().quietly()
	equal(t, "connectors", s.names(), []string{s.name("log-sink"), s.name("log-source")})
	settlesAt(t, "the copy", func() []string { return s.lines("access-copy.log") }, []string{"first", "second"})
	s.plan(noChanges).quietly()
}

func TestAccExample_fleetHealth(t *testing.T) {
	s := newScenario(t)
	s.createByHand("good", nil)
	s.createByHand("bad", keys{"fail.task.start": "true", "fail.message": "the disk is full"})
	s.becomes("good", "RUNNING RUNNING")
	s.becomes("bad", "RUNNING FAILED")
	down := faultproxy.New(s.url)
	t.Cleanup(down.Close)
	down.Intercept(faultproxy.Drop())
	s.loadExample("fleet-health")
	s.setVariable("urls", "{ east = %q, west = %q }", s.proxy.URL, down.URL)

	r := s.run("plan").exits(0).wrote().says("Warning: Cannot list connectors", down.URL).omits("ID-good:")
	if !regexp.MustCompile(`ID-bad: \S+ the disk is full`).MatchString(r.text()) {
		t.Fatalf("the report lacks the failed connector's cause:\n%s", r.Output)
	}
}

func TestAccExample_importForEach(t *testing.T) {
	s := newScenario(t)
	needCLI(t, "1.7")
	const password = "import-example-password"
	for _, label := range []string{"a", "b", "c"} {
		s.createByHand(label, keys{"password": password})
	}
	eventually(t, "connectors", func() int { return len(s.names()) }, 3)
	s.loadExample("import-for-each")

	s.run("-chdir=export", "apply", "-auto-approve", "-var=name_regex=^"+s.id).exits(0).wrote()
	exported := s.run("-chdir=export", "output", "-json", "tfvars").exits(0).omits(password)
	s.write("connectors.auto.tfvars.json", exported.Stdout)
	s.apply().wrote().says("3 imported, 0 added, 0 changed, 0 destroyed", "Secrets are not managed").omits(password)
	s.plan(noChanges)
	s.stateEqualsCluster()
	s.stateOmits(password)
	equal(t, "the live password", s.config("a")["password"], password)
}

func TestAccExample_watchdog(t *testing.T) {
	s := newScenario(t)
	folder := s.file("out")
	s.loadExample("watchdog", "/var/lib/connect", folder, `"audit-archive"`, fmt.Sprintf("%q", s.name("a")), `"audit"`, fmt.Sprintf("%q", s.id))
	must(t, os.Mkdir(folder, 0o750))
	s.apply().quietly()

	// The task opens its file when it starts.
	must(t, os.RemoveAll(folder))
	s.call(http.MethodPost, s.path("a")+"/tasks/0/restart", nil, nil)
	s.becomes("a", "RUNNING FAILED")
	must(t, os.Mkdir(folder, 0o750))
	s.produce("first")

	s.apply().says("Connector was restarted", "attempt 1 of 3")
	settlesAt(t, "the archive", func() []string { return s.lines("out/audit.txt") }, []string{"first"})
	s.apply().quietly().wrote()
}

func TestAccExample_gate(t *testing.T) {
	s := newScenario(t)
	gate, err := fs.ReadFile(examples, "data-sources/kafka-connect_connectors/data-source_gate.tf")
	must(t, err)
	folder := s.file("out")
	deploy := func(dir string) *scenario {
		return s.configure(strings.NewReplacer("/var/lib/connect", dir, `["orders", "payments", "refunds"]`, `["${local.id}-a", "${local.id}-b"]`).Replace(string(gate)))
	}

	deploy(folder).applyFails().says("Resource postcondition failed", "ID-a-archive: java.nio.file.NoSuchFileException", "ID-b-archive: ")
	s.run("plan").exits(1).says("Resource postcondition failed")
	s.destroy()
	deploy(s.dir).apply().quietly()
}

func TestAccExample_moduleTest(t *testing.T) {
	s := newScenario(t)
	needCLI(t, "1.8")
	s.loadExample("module-test", `"/tmp"`, fmt.Sprintf("%q", s.file("")), `"module-test"`, fmt.Sprintf("%q", s.id))
	unit := s.run("test", "-filter=unit.tftest.hcl").exits(0).says("2 passed, 0 failed")
	equal(t, "requests of the unit tests", len(unit.requests), 0)
	s.run("test", "-filter=live.tftest.hcl").exits(0).says("2 passed, 0 failed")
	eventually(t, "connectors left", s.names, nil)
}

func TestAccExample_strimzi(t *testing.T) {
	s := newScenario(t)
	needCLI(t, "1.7")
	// These are the configs that the operator writes for the example's resources.
	const class = "org.apache.kafka.connect.file.FileStream"
	s.call(http.MethodPut, s.path("log-source")+"/config", keys{"connector.class": class + "SourceConnector", "tasks.max": "1",
		"file": s.put("access.log", "first\n"), "topic": s.name("log"), "batch.size": "5000000", "errors.log.enable": "true"}, nil)
	s.call(http.MethodPut, s.path("log-sink")+"/config", keys{"connector.class": class + "SinkConnector", "file": s.file("access-copy.log"), "topics": s.name("log")}, nil)
	s.becomes("log-sink", "RUNNING RUNNING")
	s.call(http.MethodPut, s.path("log-sink")+"/pause", nil, nil)
	s.becomes("log-sink", "PAUSED PAUSED")
	s.becomes("log-source", "RUNNING RUNNING")
	s.loadExample("strimzi", "/var/lib/connect", s.dir, "access-log", s.name("log"))

	s.apply().quietly().says("2 imported, 0 added", "0 destroyed", "max_attempts = 5").wrote()
	s.plan(noChanges).quietly()
	s.stateEqualsCluster()
}
