package reconcile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
)

// The fields of a sink's offsets.
const (
	sinkTopic     = "kafka_topic"
	sinkPartition = "kafka_partition"
	sinkOffset    = "kafka_offset"
)

// SinkPartition is a Kafka partition in the form that Connect takes.
func SinkPartition(topic string, partition int64) connect.Fields {
	return connect.Fields{sinkTopic: topic, sinkPartition: json.Number(strconv.FormatInt(partition, 10))}
}

// SinkOffset is a Kafka offset in the form that Connect takes. Nil stays nil.
func SinkOffset(offset *int64) connect.Fields {
	if offset == nil {
		return nil
	}
	return connect.Fields{sinkOffset: json.Number(strconv.FormatInt(*offset, 10))}
}

// SinkPosition is the reverse of SinkPartition and SinkOffset.
func SinkPosition(o connect.Offset) (topic string, partition int64, offset *int64) {
	p := partitionOf(o.Partition)
	return p.Topic, int64(p.Number), offsetOf(o.Offset)
}

// SinkOffsets puts what the brokers say in the form that Connect gives.
func SinkOffsets(committed map[Partition]int64) (offsets []connect.Offset) {
	for _, p := range sortedPartitions(committed) {
		offsets = append(offsets, connect.Offset{Partition: SinkPartition(p.Topic, int64(p.Number)), Offset: SinkOffset(new(committed[p]))})
	}
	return offsets
}

func partitionOf(fields connect.Fields) Partition {
	topic, _ := fields[sinkTopic].(string)
	return Partition{Topic: topic, Number: int32(integer(fields[sinkPartition]))}
}

func offsetOf(fields connect.Fields) *int64 {
	if fields == nil {
		return nil
	}
	return new(integer(fields[sinkOffset]))
}

func integer(value any) int64 {
	number, _ := value.(json.Number)
	n, _ := number.Int64()
	return n
}

// ParseFields reads a source partition or offset.
func ParseFields(text string) (connect.Fields, error) {
	var fields connect.Fields
	if json.Unmarshal([]byte(text), &fields) != nil || fields == nil {
		return nil, errors.New("it must be a JSON object, as from jsonencode({ position = 42 })")
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch kind(fields[key]) {
		case kindNested:
			return nil, fmt.Errorf("the value of %q is nested, but Connect takes only strings, numbers, booleans and null", key)
		case kindHuge:
			return nil, fmt.Errorf("the value of %q does not fit in a 64-bit integer", key)
		}
	}
	return fields, nil
}

const (
	kindNull   = "null"
	kindNested = "nested"
	kindHuge   = "huge"
)

// kind names the Java type that a plugin would get for a JSON value.
func kind(value any) string {
	switch value := value.(type) {
	case nil:
		return kindNull
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case json.Number:
		if strings.ContainsAny(value.String(), ".eE") {
			return "a decimal number"
		}
		if _, err := value.Int64(); err != nil {
			return kindHuge
		}
		return "an integer"
	}
	return kindNested
}

// sameValue allows for Java writing a decimal number in another way.
func sameValue(a, b any) bool {
	x, xIsNumber := a.(json.Number)
	y, yIsNumber := b.(json.Number)
	if !xIsNumber || !yIsNumber || !strings.ContainsAny(x.String(), ".eE") {
		return a == b
	}
	first, _ := x.Float64()
	second, _ := y.Float64()
	return first == second
}
