package reconcile

import "testing"

func TestIntentConflict(t *testing.T) {
	moving := func(rewrites ...string) Intent { return Intent{MovesOffsets: true, Rewrites: rewrites} }
	for name, test := range map[string]struct {
		intent Intent
		want   string
	}{
		"nothing":               {Intent{}, ""},
		"a move":                {moving(), ""},
		"new topics":            {Intent{Rewrites: []string{"topics"}}, ""},
		"a move and tuning":     {moving("batch.size", "consumer.override.max.poll.records", "topics.dir"), ""},
		"a move and topics":     {moving("batch.size", "topics"), "(topics). Apply the config change first"},
		"a move and a pattern":  {moving("topics", "topics.regex"), "(topics, topics.regex)"},
		"a move and a group":    {moving("consumer.override.group.id"), "group.id"},
		"a move and a consumer": {moving("consumer.override.bootstrap.servers"), "bootstrap.servers"},
		"a move and an admin":   {moving("admin.override.bootstrap.servers"), "bootstrap.servers"},
		"a move and a producer": {moving("producer.override.bootstrap.servers"), "bootstrap.servers"},
		"a move and a store":    {moving("offsets.storage.topic"), "offsets.storage.topic"},
		"a reset":               {Intent{ResetsOnDestroy: true}, ""},
		"a successor":           {Intent{Successor: "b"}, ""},
		"both":                  {Intent{ResetsOnDestroy: true, Successor: "b"}, `that "b" is to take over`},
	} {
		expectError(t, name, test.intent.Conflict("a"), test.want)
	}
}
