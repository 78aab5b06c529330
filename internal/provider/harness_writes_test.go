package provider_test

import (
	"net/http"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func TestHarness_foldsOnlyRetries(t *testing.T) {
	post := func(body string, status int) faultproxy.Request {
		return faultproxy.Request{Method: http.MethodPost, Path: "/connectors", Body: body, Status: status}
	}
	write := func(method, route, query string) faultproxy.Request {
		return faultproxy.Request{Method: method, Path: "/connectors/-a/" + route, Query: query, Status: 200}
	}
	put, restart := write(http.MethodPut, "config", ""), write(http.MethodPost, "restart", "includeTasks=true")
	for name, test := range map[string]struct {
		requests []faultproxy.Request
		writes   int
	}{
		"sent twice":                  {[]faultproxy.Request{post("a", 201), post("a", 409)}, 2},
		"a proof":                     {[]faultproxy.Request{put, restart, write(http.MethodPost, "tasks/0/restart", "")}, 1},
		"a proof that restarts twice": {[]faultproxy.Request{put, restart, restart}, 2},
		"retried":                     {[]faultproxy.Request{post("a", 409), post("a", 0), post("a", 201)}, 1},
		"retried, then sent again":    {[]faultproxy.Request{post("a", 500), post("a", 201), post("a", 201)}, 2},
		"another after a failure":     {[]faultproxy.Request{post("a", 500), post("b", 201)}, 2},
		"retried around another one":  {[]faultproxy.Request{post("a", 500), post("b", 201), post("a", 201)}, 2},
	} {
		r := result{s: &scenario{worker: &worker{}}, requests: test.requests}
		equal(t, name, len(r.writes()), test.writes)
	}
}
