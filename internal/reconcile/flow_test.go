package reconcile

import (
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestFlowByTopics(t *testing.T) {
	debezium := keys{"connector.class": "io.debezium.connector.postgresql.PostgresConnector", "topic.prefix": "shop"}
	for _, test := range []struct {
		config keys
		topic  string
		want   Condition
	}{
		{debezium, "shop.public.orders", Healthy},
		{debezium, "shop.public.heartbeats", Healthy},
		{debezium, "__debezium-heartbeat.shop", Pending},
		{debezium, "shop", Pending},
		{debezium, "shop.transaction", Pending},
		{keys{"topic.heartbeat.prefix": "pulse"}, "pulse.shop", Pending},
		{keys{"topic.heartbeat.name": "pulse"}, "pulse", Pending},
		{keys{"connector.class": "JdbcSource", "topic.prefix": "orders"}, "orders", Healthy},
		{keys{"connector.class": "MirrorSourceConnector"}, "east.heartbeats", Pending},
		{keys{"connector.class": "MirrorHeartbeatConnector"}, "heartbeats", Healthy},
	} {
		expect(t, test.topic, FlowByTopics(test.config, []string{test.topic}).Condition, test.want)
	}
	expect(t, "no topic", FlowByTopics(debezium, nil), Verdict{Pending, "it has written no record"})
}

func TestFlowByOffsets(t *testing.T) {
	at := func(offset int64) []connect.Offset {
		return []connect.Offset{{Partition: SinkPartition("t", 0), Offset: SinkOffset(&offset)}}
	}
	for name, test := range map[string]struct {
		before, now  []connect.Offset
		sink, source Condition
	}{
		"none":           {nil, nil, Pending, Pending},
		"the same":       {at(5), at(5), Pending, Pending},
		"forwards":       {at(5), at(6), Healthy, Healthy},
		"backwards":      {at(5), at(4), Pending, Healthy},
		"a first commit": {nil, at(1), Healthy, Healthy},
		"of nothing":     {nil, at(0), Pending, Healthy},
	} {
		expect(t, name, FlowByOffsets(connect.TypeSink, test.before, test.now).Condition, test.sink)
		expect(t, name, FlowByOffsets(connect.TypeSource, test.before, test.now).Condition, test.source)
	}
}
