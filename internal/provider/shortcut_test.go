package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type attributes = map[string]tftypes.Value

// twins sends each request through the shortcut and through the plain framework. Its
// values are made from the schema, so a new attribute or validator is covered as it is.
type twins struct {
	t       *testing.T
	random  *rand.Rand
	servers [2]tfprotov6.ProviderServer
	name    string
	schema  *tfprotov6.Schema
}

func choose[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func noError[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scriptedWorker has the connector "a" with this config and status, or none if there is no status.
func scriptedWorker(t *testing.T, config, status string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		own, task, _ := strings.Cut(status, " ")
		switch path := r.URL.Path; {
		case path == "/connectors" && status != "":
			fmt.Fprintf(w, `{"a":{"info":{"type":"sink","config":%s,"tasks":[{"task":0}]},"status":{"connector":{"state":%q},"tasks":[{"id":0,"state":%q}]}}}`, config, own, task)
		case strings.HasPrefix(path, "/connectors/"):
			http.Error(w, `{"error_code":404,"message":"Connector a not found"}`, http.StatusNotFound)
		case strings.HasSuffix(path, "/config"):
			fmt.Fprint(w, `[]`)
		case path == "/health":
			fmt.Fprint(w, `{"status":"healthy"}`)
		default:
			fmt.Fprint(w, `{}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func newTwins(t *testing.T, seed uint64, name string) *twins {
	t.Helper()
	w := &twins{t: t, random: rand.New(rand.NewPCG(seed, 0)), name: name}
	w.servers = [2]tfprotov6.ProviderServer{NewServer("test"), providerserver.NewProtocol6(&connectProvider{version: "test"})()}
	config := choose(w.random, `{"connector.class":"X"}`, `{"connector.class":"X"}`, `{"connector.class":"X","key":"a"}`, `{"connector.class":"Y","password":"p4ss"}`)
	status := choose(w.random, "RUNNING RUNNING", "RUNNING RUNNING", "RUNNING FAILED", "PAUSED PAUSED", "FAILED RUNNING", "UNASSIGNED RUNNING")
	if seed%40 == 0 {
		status = "" // each confirmed 404 takes a while
	}
	url := scriptedWorker(t, config, status)
	for _, server := range w.servers {
		schemas := noError(server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{}))
		w.schema = schemas.ResourceSchemas[name]
		noError(server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: encode(schemas.Provider, attributes{"url": text(url)})}))
	}
	return w
}

func text(value string) tftypes.Value { return tftypes.NewValue(tftypes.String, value) }

func textMap(values attributes) tftypes.Value {
	return tftypes.NewValue(tftypes.Map{ElementType: tftypes.String}, values)
}

func attributeTypes(schema *tfprotov6.Schema) map[string]tftypes.Type {
	object, _ := schema.ValueType().(tftypes.Object)
	return object.AttributeTypes
}

// encode makes the attributes that are not given null.
func encode(schema *tfprotov6.Schema, given attributes) *tfprotov6.DynamicValue {
	all := attributes{}
	for name, kind := range attributeTypes(schema) {
		all[name] = tftypes.NewValue(kind, nil)
	}
	maps.Copy(all, given)
	return new(noError(tfprotov6.NewDynamicValue(schema.ValueType(), tftypes.NewValue(schema.ValueType(), all))))
}

// anyValue is as often invalid as valid.
func (w *twins) anyValue(kind tftypes.Type, mayBeUnknown bool) tftypes.Value {
	switch roll := w.random.IntN(8); {
	case roll == 0:
		return tftypes.NewValue(kind, nil)
	case roll == 1 && mayBeUnknown:
		return tftypes.NewValue(kind, tftypes.UnknownValue)
	}
	switch kind := kind.(type) {
	case tftypes.Object:
		fields := attributes{}
		for _, name := range slices.Sorted(maps.Keys(kind.AttributeTypes)) {
			fields[name] = w.anyValue(kind.AttributeTypes[name], mayBeUnknown)
		}
		return tftypes.NewValue(kind, fields)
	case tftypes.Map:
		return tftypes.NewValue(kind, attributes{"connector.class": text("X"), choose(w.random, "key", "name", "password"): w.anyValue(kind.ElementType, mayBeUnknown)})
	case tftypes.List:
		return tftypes.NewValue(kind, []tftypes.Value{w.anyValue(kind.ElementType, mayBeUnknown)})
	case tftypes.Set:
		return tftypes.NewValue(kind, []tftypes.Value{w.anyValue(kind.ElementType, mayBeUnknown)})
	}
	switch {
	case kind.Is(tftypes.Bool):
		return tftypes.NewValue(kind, choose(w.random, true, false))
	case kind.Is(tftypes.Number):
		return tftypes.NewValue(kind, choose(w.random, -1, 0, 2))
	}
	return text(choose(w.random, "a", "b", "", "a/b*c", "1m", "paused", "keep"))
}

func (w *twins) edit(from attributes, name string, mayBeUnknown bool) attributes {
	edited := maps.Clone(from)
	edited[name] = w.anyValue(attributeTypes(w.schema)[name], mayBeUnknown)
	return edited
}

func (w *twins) names() []string { return slices.Sorted(maps.Keys(attributeTypes(w.schema))) }

func (w *twins) smallestConfig() attributes {
	if w.name == offsetsTypeName {
		return attributes{"connector": text("a"), "reset": tftypes.NewValue(tftypes.Bool, true)}
	}
	return attributes{"name": text("a"), "config": textMap(attributes{"connector.class": text("X")})}
}

// answer is a response in a form that does not depend on how it was encoded.
type answer struct {
	Value, Private string
	Diagnostics    []string
	Replaces       int
}

var failureTime = regexp.MustCompile(`"failed_at":"[^"]*"`)

func (w *twins) answerOf(value *tfprotov6.DynamicValue, private []byte, diagnostics []*tfprotov6.Diagnostic) (a answer) {
	failed := false
	for _, d := range diagnostics {
		a.Diagnostics = append(a.Diagnostics, fmt.Sprint(d.Severity, d.Summary, d.Detail, d.Attribute))
		failed = failed || d.Severity == tfprotov6.DiagnosticSeverityError
	}
	slices.Sort(a.Diagnostics)
	if value != nil && !failed { // Terraform looks at nothing else after an error
		var keys map[string][]byte
		_ = json.Unmarshal(private, &keys) // there may be none
		a.Value, a.Private = noError(value.Unmarshal(w.schema.ValueType())).String(), failureTime.ReplaceAllString(string(keys[privateKey]), "failed")
	}
	return a
}

func (w *twins) agree(request any, call func(tfprotov6.ProviderServer) answer) answer {
	w.t.Helper()
	short, plain := call(w.servers[0]), call(w.servers[1])
	if diff := cmp.Diff(plain, short); diff != "" {
		w.t.Fatalf("the answers to %v differ (-framework +shortcut):\n%s", request, diff)
	}
	return plain
}

func (w *twins) validate(config attributes) (valid bool) {
	w.t.Helper()
	capabilities := &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true}
	return w.agree(config, func(server tfprotov6.ProviderServer) answer {
		req := &tfprotov6.ValidateResourceConfigRequest{TypeName: w.name, Config: encode(w.schema, config), ClientCapabilities: capabilities}
		return w.answerOf(nil, nil, noError(server.ValidateResourceConfig(w.t.Context(), req)).Diagnostics)
	}).Diagnostics == nil
}

func TestShortcutValidatesAsTheFrameworkDoes(t *testing.T) {
	t.Parallel()
	w := newTwins(t, 1, connectorTypeName)
	for _, name := range w.names() {
		accepted := w.smallestConfig()
		for range 30 {
			if next := w.edit(accepted, name, true); w.validate(next) {
				accepted = next
			}
		}
	}
}

// proposed is Terraform's merger of a configuration with the prior state.
func (w *twins) proposed(config, prior attributes) attributes {
	merged := maps.Clone(config)
	for _, attribute := range w.schema.Block.Attributes {
		if value, known := prior[attribute.Name]; known && attribute.Computed && config[attribute.Name].IsNull() {
			merged[attribute.Name] = value
		} else if attribute.WriteOnly {
			delete(merged, attribute.Name)
		}
	}
	return merged
}

func (w *twins) anyPrivate() []byte {
	record := choose(w.random, "", "", "", `{"proof":"unproven"}`, `{"held_keys":["password"]}`, `{"write_only_keys":["key"]}`, `{"destroying":true}`, `{"left_stopped":"a"}`)
	if record == "" {
		return nil
	}
	return noError(json.Marshal(map[string][]byte{privateKey: []byte(record)}))
}

func (w *twins) identity() *tfprotov6.ResourceIdentityData {
	if w.name != connectorTypeName {
		return nil
	}
	kind := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"name": tftypes.String}}
	return &tfprotov6.ResourceIdentityData{IdentityData: new(noError(tfprotov6.NewDynamicValue(kind, tftypes.NewValue(kind, attributes{"name": text("a")}))))}
}

func (w *twins) refresh(state attributes, private []byte) (refreshed attributes, refreshedPrivate []byte) {
	w.t.Helper()
	w.agree(state, func(server tfprotov6.ProviderServer) answer {
		resp := noError(server.ReadResource(w.t.Context(), &tfprotov6.ReadResourceRequest{
			TypeName: w.name, CurrentState: encode(w.schema, state), Private: private, CurrentIdentity: w.identity(),
		}))
		_ = noError(resp.NewState.Unmarshal(w.schema.ValueType())).As(&refreshed) // an object always converts
		refreshedPrivate = resp.Private
		return w.answerOf(resp.NewState, resp.Private, resp.Diagnostics)
	})
	return refreshed, refreshedPrivate
}

func (w *twins) plan(config, state attributes, private []byte) answer {
	w.t.Helper()
	return w.agree([]attributes{config, state}, func(server tfprotov6.ProviderServer) answer {
		resp := noError(server.PlanResourceChange(w.t.Context(), &tfprotov6.PlanResourceChangeRequest{
			TypeName: w.name, Config: encode(w.schema, config), PriorState: encode(w.schema, state), ProposedNewState: encode(w.schema, w.proposed(config, state)),
			PriorPrivate: private, PriorIdentity: w.identity(),
		}))
		a := w.answerOf(resp.PlannedState, resp.PlannedPrivate, resp.Diagnostics)
		if a.Value != "" {
			a.Replaces = len(resp.RequiresReplace)
		}
		return a
	})
}

// validEdit changes one argument, unless that would make the configuration invalid.
func (w *twins) validEdit(config attributes, mayBeUnknown bool) attributes {
	if edited := w.edit(config, choose(w.random, w.names()...), mayBeUnknown); w.validate(edited) {
		return edited
	}
	return config
}

func TestShortcutRefreshesAndPlansAsTheFrameworkDoes(t *testing.T) {
	t.Parallel()
	const seeds = 120
	unchanged := 0
	for seed := range uint64(seeds) {
		w := newTwins(t, seed, []string{connectorTypeName, connectorTypeName, connectorTypeName, offsetsTypeName}[seed%4])
		config := w.validEdit(w.smallestConfig(), false)
		if w.name == connectorTypeName {
			config["name"] = text("a")
		}
		state, private := w.refresh(w.proposed(config, attributes{"id": text("a")}), w.anyPrivate())
		if len(state) == 0 {
			continue
		}
		if w.plan(config, state, private).Value == w.answerOf(encode(w.schema, state), nil, nil).Value {
			unchanged++
		}
		w.plan(w.validEdit(config, true), state, private)
	}
	if unchanged < seeds/5 {
		t.Errorf("only %d plans could take the shortcut", unchanged)
	}
}

func TestShortcutUpgradesAsTheFrameworkDoes(t *testing.T) {
	t.Parallel()
	for _, name := range []string{connectorTypeName, offsetsTypeName, "kafka-connect_other"} {
		for version := range int64(2) {
			w := newTwins(t, 1, name)
			w.agree(name, func(server tfprotov6.ProviderServer) answer {
				req := &tfprotov6.UpgradeResourceStateRequest{TypeName: name, Version: version, RawState: &tfprotov6.RawState{JSON: []byte(`{"id":"a"}`)}}
				resp := noError(server.UpgradeResourceState(t.Context(), req))
				return w.answerOf(resp.UpgradedState, nil, resp.Diagnostics)
			})
		}
	}
}

func TestEveryArgumentCountsAsASetting(t *testing.T) {
	t.Parallel()
	w := newTwins(t, 1, connectorTypeName)
	for _, name := range w.names() {
		config := w.smallestConfig()
		state, _ := w.refresh(w.proposed(config, nil), nil)
		config["config"], config[name] = state["config"], tftypes.NewValue(attributeTypes(w.schema)[name], tftypes.UnknownValue)
		if w.validate(config) && w.plan(config, state, nil).Value == w.answerOf(encode(w.schema, state), nil, nil).Value {
			t.Errorf("a change of %s plans nothing", name)
		}
	}
}
