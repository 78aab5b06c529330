package connect

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOversizedConfig(t *testing.T) {
	t.Parallel()
	notWritten := refusal(500, "Error writing connector configuration to Kafka")
	timesOut := after(func() { time.Sleep(30 * time.Second) }, notWritten)
	type answers = []http.HandlerFunc
	for name, test := range map[string]struct {
		size          int
		writes, reads answers
		tooLarge      bool
	}{
		"refused":                    {2e6, answers{notWritten}, nil, true},
		"refused after a rebalance":  {2e6, answers{rebalancing, notWritten}, nil, true},
		"accepted and dropped":       {2e6, answers{found}, answers{notFound}, true},
		"stored, on a slow follower": {2e6, answers{found}, answers{notFound, notFound, found}, false},
		"stored, and not readable":   {2e6, answers{found}, answers{refusal(403, "no")}, false},
		"the broker was away":        {2e6, answers{timesOut, found}, answers{notFound, found}, false},
		"small, so tried again":      {9e5, answers{notWritten, found}, answers{notFound}, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			script, seen := map[string]answers{http.MethodPost: test.writes, http.MethodGet: test.reads}, map[string]int{}
			c := inMemory(func(w http.ResponseWriter, r *http.Request) {
				script[r.Method][min(seen[r.Method], len(script[r.Method])-1)](w, r)
				seen[r.Method]++
			})
			_, err := c.CreateConnector(bounded(t), ConfigWrite{
				Name:    "orders",
				Config:  map[string]string{"a": "b", "schema": strings.Repeat("x", test.size), "topics": "a"},
				Matches: func(map[string]string) bool { return true },
			}, Running)
			if test.tooLarge {
				expectText(t, err, "2.0 MB", `"schema"`, "max.request.size")
			}
			if (err != nil) != test.tooLarge || seen[http.MethodPost] != len(test.writes) {
				t.Errorf("%s: got %v after %d writes", name, err, seen[http.MethodPost])
			}
		})
	}
}
