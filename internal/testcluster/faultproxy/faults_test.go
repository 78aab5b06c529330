package faultproxy

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestFaults(t *testing.T) {
	t.Parallel()
	const (
		uri    = "/connectors/a%20b%2Fc%3F?x=%2B"
		broken = "<broken connection>"
	)
	busy := Reply(http.StatusServiceUnavailable, "text/plain", "busy")
	tests := map[string]struct {
		fault     Fault
		replies   []string
		forwarded int
	}{
		"none":        {nil, []string{"done"}, 1},
		"lose reply":  {LoseReply(), []string{broken}, 1},
		"drop":        {Drop(), []string{broken}, 0},
		"truncate":    {Truncate(), []string{broken}, 1},
		"delay":       {Delay(time.Millisecond), []string{"done"}, 1},
		"apply later": {ApplyLater(10 * time.Millisecond), []string{`{"error_code":500,"message":"Request timed out"}`}, 1},
		"random":      {Chain(Random(1, 0, Drop()), Random(1, 1, busy)), []string{"busy"}, 0},
		"in turn": {
			Chain(On("GET", "", 0, Drop()), On("PUT", "%2F", 1, busy), On("", "", 1, Drop())),
			[]string{"busy", broken, "done"}, 1,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			arrived := make(chan string, len(test.replies))
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				arrived <- r.RequestURI + " " + string(body)
				_, _ = io.WriteString(w, "done")
			}))
			defer server.Close()
			proxy := New(server.URL)
			defer proxy.Close()
			proxy.Intercept(test.fault)

			for _, want := range test.replies {
				got, err := put(t, proxy.URL+uri, "payload")
				if err != nil {
					got = broken
				}
				if got != want {
					t.Errorf("reply = %q (%v), want %q", got, err, want)
				}
			}
			for range test.forwarded {
				select {
				case got := <-arrived:
					if want := uri + " payload"; got != want {
						t.Errorf("the server got %q, want %q", got, want)
					}
				case <-time.After(10 * time.Second):
					t.Fatal("a request was not forwarded")
				}
			}
			if len(arrived) > 0 {
				t.Errorf("%d more requests were forwarded than expected", len(arrived))
			}
			requests := proxy.Requests()
			if len(requests) != len(test.replies) {
				t.Fatalf("recorded %d requests, want %d", len(requests), len(test.replies))
			}
			for i, reply := range test.replies {
				if requests[i].Succeeded() != (reply == "done") || (requests[i].Status == 0) != (reply == broken) {
					t.Errorf("recorded status %d for the reply %q", requests[i].Status, reply)
				}
			}
		})
	}
}

func put(t *testing.T, url, body string) (string, error) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return string(reply), err
}
