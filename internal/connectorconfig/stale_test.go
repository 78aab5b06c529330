package connectorconfig

import (
	"maps"
	"testing"
)

func TestStaleKeys(t *testing.T) {
	connector := config{ClassKey: "Sink", "name": "orders", "tasks.max": "2", "batch": "9", "topics": "new"}
	task := func(changes config, without ...string) config {
		c := maps.Clone(connector)
		maps.Copy(c, changes)
		for _, key := range without {
			delete(c, key)
		}
		c["task.class"] = "SinkTask"
		return c
	}
	old := task(config{"topics": "old"})
	tests := map[string]struct {
		tasks []config
		want  []string
	}{
		"no tasks":              {nil, nil},
		"current":               {[]config{task(nil), task(nil)}, nil},
		"old value":             {[]config{old, old}, []string{"topics"}},
		"key missing":           {[]config{task(nil, "topics")}, []string{"topics"}},
		"one task has it":       {[]config{old, task(nil)}, nil},
		"a value for each task": {[]config{task(config{"topics": "n"}), task(config{"topics": "ew"})}, nil},
		"masked":                {[]config{task(config{"topics": "****"})}, nil},
		"built from scratch":    {[]config{{"topics": "old", "task.class": "SinkTask"}}, nil},
	}
	for name, test := range tests {
		tasks := map[int]config{}
		for id, task := range test.tasks {
			tasks[id] = task
		}
		expectKeys(t, name, StaleKeys(connector, []string{"topics"}, tasks), test.want)
		expectKeys(t, name+", all keys", AllStaleKeys(connector, tasks), test.want)
	}

	expectKeys(t, "removed key", StaleKeys(connector, []string{"gone"}, map[int]config{0: task(config{"gone": "1"})}), []string{"gone"})
	expectKeys(t, "resolved placeholder", StaleKeys(task(config{"topics": "${env:T}"}), []string{"topics"}, map[int]config{0: old}), nil)
}

func TestArrivedKeys(t *testing.T) {
	type tasks = map[int]map[string]string
	config := map[string]string{ClassKey: "C", "kept": "1", "edited": "new"}
	changed := []string{"edited", "removed"}
	for name, test := range map[string]struct {
		tasks tasks
		want  int
	}{
		"renewed":         {tasks{0: config, 1: config}, 2},
		"old":             {tasks{0: {ClassKey: "C", "kept": "1", "edited": "old", "removed": ""}}, 0},
		"masked":          {tasks{0: {ClassKey: "C", "kept": "1", "edited": "****"}}, 1},
		"one task lags":   {tasks{0: config, 1: {ClassKey: "C", "kept": "1", "edited": "old"}}, 1},
		"does not mirror": {tasks{0: {"edited": "new"}}, 0},
		"no tasks":        {nil, 0},
	} {
		if got := ArrivedKeys(config, changed, test.tasks); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
