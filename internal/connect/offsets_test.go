package connect

import (
	"slices"
	"testing"
)

func TestOffsetsRoundTripExactly(t *testing.T) {
	t.Parallel()
	const (
		patch = "PATCH /connectors/orders/offsets"
		body  = `{"offsets":[{"partition":{"server":"dev"},"offset":{"a":9223372036854775807,"b":-9223372036854775808,"c":1.0,"d":"1","e":null}}]}`
	)
	c, w := scripted(t, script{getOrders + "/offsets": {answer(200, body)}, patch: {answer(200, `{"message":"altered successfully"}`)}})
	offsets, err := c.Offsets(bounded(t), "orders")
	expectError(t, err, nil)
	expectError(t, c.AlterOffsets(bounded(t), "orders", offsets), nil)
	expectError(t, c.AlterOffsets(bounded(t), "orders", []Offset{{Partition: offsets[0].Partition}}), nil)
	for i, want := range []string{body, `{"offsets":[{"partition":{"server":"dev"},"offset":null}]}`} {
		if got := w.requests()[i+1].body; got != want {
			t.Errorf("sent %s, want %s", got, want)
		}
	}
}

func TestOffsetsAreSortedAndNeverNull(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{getOrders + "/offsets": {answer(200, `{"offsets":[
		{"partition":{"kafka_topic":"a.b","kafka_partition":0},"offset":{"kafka_offset":3}},
		{"partition":{"kafka_topic":"a","kafka_partition":10},"offset":{"kafka_offset":2}},
		{"partition":{"kafka_topic":"a","kafka_partition":3},"offset":null},
		{"partition":{"kafka_topic":"a","kafka_partition":2},"offset":{"kafka_offset":1}}]}`)}})
	offsets, err := c.Offsets(bounded(t), "orders")
	expectError(t, err, nil)
	var got []string
	for _, offset := range offsets {
		got = append(got, offset.Offset.String())
	}
	if want := []string{`{"kafka_offset":1}`, `{"kafka_offset":2}`, `{"kafka_offset":3}`}; !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusalAfterALostReplyLeavesTheOutcomeUnknown(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{"DELETE /connectors/orders/offsets": {drop, refusal(400, "Connectors must be in the STOPPED state")}})
	expectError(t, c.ResetOffsets(bounded(t), "orders"), ErrOutcomeUnknown, "STOPPED")
}
