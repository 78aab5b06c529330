package reconcile

import (
	"slices"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// FlowByTopics judges a source by the topics that it has written since they were reset.
func FlowByTopics(config map[string]string, topics []string) Verdict {
	switch {
	case slices.ContainsFunc(topics, func(topic string) bool { return connectorconfig.CarriesData(config, topic) }):
		return Verdict{Condition: Healthy}
	case len(topics) > 0:
		return Verdict{Pending, "it has written only to " + Enumerate(slices.Sorted(slices.Values(topics)), ", ") + ", which shows no data"}
	}
	return Verdict{Pending, "it has written no record"}
}

// FlowByOffsets judges a connector by its committed offsets. Those of a source have no order, so any change counts.
func FlowByOffsets(connectorType string, before, now []connect.Offset) Verdict {
	known := byPartition(before)
	advanced := slices.ContainsFunc(now, func(o connect.Offset) bool {
		was := known[o.Partition.String()]
		if connectorType == connect.TypeSink {
			return integer(o.Offset[sinkOffset]) > integer(was[sinkOffset])
		}
		return o.Offset != nil && o.Offset.String() != was.String()
	})
	if advanced {
		return Verdict{Condition: Healthy}
	}
	return Verdict{Pending, "no committed offset has advanced; workers commit every 60 s by default"}
}
