package connect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	// defaultRecordLimit is Kafka's 1 MiB, less room for what a worker adds to a config.
	defaultRecordLimit = 1_000_000
	// sizeRefusalTime tells a record that Kafka refuses from one that times out. A worker reports both in the same words.
	sizeRefusalTime = 20 * time.Second
)

func (w ConfigWrite) encodedSize() int {
	encoded, _ := json.Marshal(w.Config) // strings always encode
	return len(encoded)
}

func (w ConfigWrite) tooLarge(size int) error {
	largest := slices.MaxFunc(slices.Sorted(maps.Keys(w.Config)), func(a, b string) int { return len(w.Config[a]) - len(w.Config[b]) })
	return fmt.Errorf("the config is %.1f MB, and Kafka did not store it: it goes into one record, which is limited to 1 MB by default. "+
		"Its largest value is that of %q. Move that to a file on the workers and refer to it through a config provider, "+
		"or raise max.request.size in the workers' properties and max.message.bytes on their config topic", float64(size)/1e6, largest)
}

// wasDropped reports whether a config that was accepted never shows. Kafka 3.4 reports success for a record that was refused.
func (c *Client) wasDropped(ctx context.Context, write ConfigWrite) bool {
	for start := time.Now(); time.Since(start) < readBackTimeout; {
		stored, err := c.readConnector(ctx, write.Name)
		absent := errors.Is(err, ErrNotFound) || err == nil && !write.Matches(stored.Config)
		if !absent || c.Sleep(ctx, lagAllowance) != nil {
			return false
		}
	}
	return true
}
