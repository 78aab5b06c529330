package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Fields is a flat JSON object. Its numbers are json.Number, because a source
// connector tells 1 from 1.0 and needs all of int64.
type Fields map[string]any

// UnmarshalJSON keeps numbers as they are written.
func (f *Fields) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(f))
}

// String is the JSON with sorted keys, so equal fields give equal strings.
func (f Fields) String() string {
	text, _ := json.Marshal(map[string]any(f)) // it holds only what was decoded from JSON
	return string(text)
}

// Offset is a connector's position in one partition. Writing a nil Offset deletes it.
type Offset struct {
	Partition Fields `json:"partition"`
	Offset    Fields `json:"offset"`
}

// sortKey orders a sink's partitions by topic and number, and a source's as text.
func (o Offset) sortKey() string {
	return fmt.Sprintf("%v %10v %s", o.Partition["kafka_topic"], o.Partition["kafka_partition"], o.Partition)
}

type offsetList struct {
	Offsets []Offset `json:"offsets"`
}

// Offsets returns a connector's stored offsets, sorted by partition.
func (c *Client) Offsets(ctx context.Context, name string) ([]Offset, error) {
	var reply offsetList
	err := c.do(ctx, request{method: http.MethodGet, path: path("connectors", name, "offsets"), reply: &reply, sharesWriteLock: true})
	offsets := slices.DeleteFunc(reply.Offsets, func(o Offset) bool { return o.Offset == nil })
	return sortedOffsets(offsets), err
}

// sortedOffsets works out each key once, since that costs far more than comparing it.
func sortedOffsets(offsets []Offset) []Offset {
	type keyed struct {
		key string
		Offset
	}
	sorted := make([]keyed, len(offsets))
	for i, offset := range offsets {
		sorted[i] = keyed{offset.sortKey(), offset}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for i := range sorted {
		offsets[i] = sorted[i].Offset
	}
	return offsets
}

// AlterOffsets writes the given partitions of a stopped connector.
func (c *Client) AlterOffsets(ctx context.Context, name string, offsets []Offset) error {
	return c.do(ctx, request{method: http.MethodPatch, path: path("connectors", name, "offsets"), body: offsetList{offsets}, write: true})
}

// ResetOffsets deletes all offsets of a stopped connector.
func (c *Client) ResetOffsets(ctx context.Context, name string) error {
	return c.do(ctx, request{method: http.MethodDelete, path: path("connectors", name, "offsets"), write: true})
}
