package testcluster

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// absentConnector is asked for only to see how a worker says no.
const absentConnector = "testcluster-probe"

// restClient probes servers. It shares nothing with the product's client, so
// that a bug there cannot pass for a cluster that failed to start.
type restClient struct {
	http           *http.Client
	user, password string
}

func newRESTClient(options Options) *restClient {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if options.TLS != nil {
		transport.TLSClientConfig = options.TLS.client.Clone()
	}
	client := &restClient{http: &http.Client{Transport: transport, Timeout: 15 * time.Second}}
	for user, password := range options.BasicAuth {
		client.user, client.password = user, password
	}
	return client
}

func (c *restClient) version(ctx context.Context, url string) (string, error) {
	var root struct {
		Version string `json:"version"`
	}
	err := c.getJSON(ctx, strings.TrimSuffix(url, "/")+"/", &root)
	return root.Version, err
}

// serving succeeds once the worker has caught up with its cluster and lists at
// least that many connectors. An open port or a 200 proves neither.
func (c *restClient) serving(ctx context.Context, url string, connectors int) error {
	status, body, err := c.do(ctx, http.MethodGet, url+"/connectors/"+absentConnector)
	if err != nil {
		return err
	}
	if !saysAbsent(status, body) {
		return unexpected(status, body)
	}
	var names []string
	if err := c.getJSON(ctx, url+"/connectors", &names); err != nil {
		return err
	}
	if len(names) < connectors {
		return fmt.Errorf("%d of %d connector files are loaded", len(names), connectors)
	}
	return nil
}

// leads makes a call that only the leader may answer, and forbids forwarding.
func (c *restClient) leads(ctx context.Context, url string) (bool, error) {
	status, body, err := c.do(ctx, http.MethodDelete, url+"/connectors/"+absentConnector+"?forward=false")
	switch {
	case err != nil:
		return false, err
	case saysAbsent(status, body):
		return true, nil
	case status == http.StatusConflict && !strings.Contains(body, "stale configuration"):
		return false, nil
	default:
		return false, unexpected(status, body)
	}
}

func (c *restClient) getJSON(ctx context.Context, url string, result any) error {
	status, body, err := c.do(ctx, http.MethodGet, url)
	if err != nil {
		return err
	}
	if status != http.StatusOK {
		return unexpected(status, body)
	}
	return json.Unmarshal([]byte(body), result)
}

func (c *restClient) do(ctx context.Context, method, url string) (int, string, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Accept", "application/json")
	if c.user != "" {
		request.SetBasicAuth(c.user, c.password)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, string(body), err
}

func saysAbsent(status int, body string) bool {
	return status == http.StatusNotFound && strings.Contains(body, absentConnector+" not found")
}

func unexpected(status int, body string) error {
	return fmt.Errorf("HTTP %d: %.200q", status, body)
}
