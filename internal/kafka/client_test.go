package kafka

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"
)

func TestCheckAddress(t *testing.T) {
	for address, valid := range map[string]bool{
		"kafka:9092": true, "[::1]:9092": true,
		"kafka": false, ":9092": false, "kafka:0": false, "kafka:65536": false, "a:9092,b:9092": false, "SSL://kafka:9092": false, "me@kafka:9092": false,
	} {
		if err := CheckAddress(address); (err == nil) != valid {
			t.Errorf("%q gives %v", address, err)
		}
	}
}

// silentBroker returns a client of a port that takes connections and never answers.
func silentBroker(t *testing.T, timeout time.Duration) *Client {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return New(Config{
		BootstrapServers: []string{listener.Addr().String()},
		ClusterID:        func(context.Context) (string, error) { return "id", nil },
		Timeout:          timeout,
	})
}

func TestSilentBroker(t *testing.T) {
	_, err := silentBroker(t, 50*time.Millisecond).Ranges(t.Context(), "orders")
	if err == nil || !strings.Contains(err.Error(), "in time. Check bootstrap_servers") || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the client's own timeout", err)
	}
}

func TestCallerGivesUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := silentBroker(t, time.Hour).Committed(ctx, "group"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the caller's interrupt", err)
	}
}
