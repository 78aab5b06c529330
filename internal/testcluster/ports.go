package testcluster

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

const loopback = "127.0.0.1"

// handedOut keeps a stopped server's port free for its restart.
var handedOut sync.Map

// freePorts picks loopback ports below the ephemeral range, where no outgoing
// connection can take one before its server has bound it.
func freePorts(ctx context.Context, count int) ([]int, error) {
	const first, span = 15000, 15000
	var ports []int
	for range span {
		port := first + rand.IntN(span)
		if _, taken := handedOut.LoadOrStore(port, true); taken {
			continue
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address(port))
		if err != nil {
			continue
		}
		if err := listener.Close(); err != nil {
			return nil, err
		}
		if ports = append(ports, port); len(ports) == count {
			return ports, nil
		}
	}
	return nil, errors.New("no free loopback port")
}

func address(port int) string {
	return net.JoinHostPort(loopback, strconv.Itoa(port))
}

// FreeAddress returns a loopback host:port that nothing listens on, and that is handed to nobody else.
func FreeAddress(ctx context.Context) (string, error) {
	ports, err := freePorts(ctx, 1)
	if err != nil {
		return "", err
	}
	return address(ports[0]), nil
}
