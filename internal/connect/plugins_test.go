package connect

import (
	"slices"
	"testing"
)

func TestPluginsAreSorted(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{"GET /connector-plugins?connectorsOnly=false": {
		answer(200, `[{"class":"b","type":"sink","version":"2"},{"class":"b","type":"sink","version":"1"},{"class":"a","type":"converter"}]`),
	}})
	got, err := c.Plugins(bounded(t))
	if want := []Plugin{{"a", "converter", ""}, {"b", "sink", "1"}, {"b", "sink", "2"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestPluginKeys(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{"GET /connector-plugins/a.Cast%24Value/config": {
		answer(200, `[{"name":"pw","type":"PASSWORD","default_value":null},{"name":"host","type":"STRING","default_value":""}]`),
	}})
	keys, err := c.PluginKeys(bounded(t), "a.Cast$Value")
	if err != nil || len(keys) != 2 || keys[0].IsPassword() || keys[0].Default == nil || !keys[1].IsPassword() || keys[1].Default != nil {
		t.Errorf("got %+v, %v", keys, err)
	}
}

func TestValidateToleratesNulls(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{"PUT /connector-plugins/Sink/config/validate": {
		answer(200, `{"error_count":1,"configs":[{"definition":null,"value":{"name":"a","value":null,"errors":["bad"]}},{"definition":{"name":"b"},"value":null}]}`),
	}})
	keys, err := c.Validate(bounded(t), "Sink", map[string]string{"connector.class": "Sink"})
	if err != nil || len(keys) != 2 || !slices.Equal(keys[0].Value.Errors, []string{"bad"}) || keys[1].Definition.Name != "b" {
		t.Errorf("got %+v, %v", keys, err)
	}
}

func TestPluginKeysOfAVersion(t *testing.T) {
	t.Parallel()
	const get = "GET /connector-plugins/Sink/config?version=%5B1.0%2Bx%2C2%29"
	c, w := scripted(t, script{get: {answer(200, `[]`)}})
	_, err := c.PluginKeysAt(bounded(t), "Sink", "[1.0+x,2)")
	expectError(t, err, nil)
	w.expect(t, get)
}

func TestAWorkerTooOldToNamePasswordsSaysSo(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{"GET /connector-plugins/Sink/config": {noRoute}, "GET /": {root("3.0.2", "")}})
	_, err := c.PluginKeys(bounded(t), "Sink")
	expectError(t, err, ErrUnsupported, "needs Kafka 3.2")
}
