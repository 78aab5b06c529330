// Package faultproxy is a loopback reverse proxy that records requests and
// breaks them on demand.
package faultproxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"sync"
)

// Request is a request as the client sent it. Path and Query are still escaped.
type Request struct {
	Method, Path, Query, Body string
	Header                    http.Header
	// Status is that of the reply, or 0 if the client got none or only a part.
	Status int
}

// Succeeded reports whether the client was told that the request worked.
func (r Request) Succeeded() bool {
	return r.Status >= http.StatusOK && r.Status < http.StatusMultipleChoices
}

// Proxy stands between a client and one HTTP server.
type Proxy struct {
	// URL is the address to give the client.
	URL string

	server    *httptest.Server
	transport *http.Transport
	closed    context.Context //nolint:containedctx // It ends forwards that outlive their request.
	cancel    context.CancelFunc

	mu       sync.Mutex
	target   *url.URL
	fault    Fault
	requests []*Request
}

// New starts a proxy for the target URL. Like httptest, it panics on misuse.
func New(target string) *Proxy {
	// Without compression, faults see bodies as the server wrote them.
	p := &Proxy{transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true}}
	p.closed, p.cancel = context.WithCancel(context.Background())
	p.SetTarget(target)
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	// Go's client silently repeats some requests that fail on a reused
	// connection, which would hide a fault from the code under test.
	p.server.Config.SetKeepAlivesEnabled(false)
	p.server.Start()
	p.URL = p.server.URL
	return p
}

// Close stops the proxy and abandons what it has not yet forwarded.
func (p *Proxy) Close() {
	p.cancel()
	p.server.CloseClientConnections()
	p.server.Close()
}

// SetTarget sends later requests to another server.
func (p *Proxy) SetTarget(target string) {
	parsed, err := url.Parse(target)
	if err != nil {
		panic(fmt.Sprintf("faultproxy: bad target: %v", err))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = parsed
}

// Intercept passes later requests through fault. Nil removes the fault.
func (p *Proxy) Intercept(fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault = fault
}

// Requests returns the requests received, forwarded or not, in order.
func (p *Proxy) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests := make([]Request, len(p.requests))
	for i, request := range p.requests {
		requests[i] = *request
	}
	return requests
}

// Reset forgets the recorded requests.
func (p *Proxy) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = nil
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		cut()
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	request := &Request{Method: r.Method, Path: r.URL.EscapedPath(), Query: r.URL.RawQuery, Body: string(body), Header: r.Header.Clone()}
	p.mu.Lock()
	p.requests = append(p.requests, request)
	fault := p.fault
	p.mu.Unlock()
	if fault == nil {
		fault = Chain()
	}

	// The reply is held back, so that its status is on record before the client acts on it.
	reply := httptest.NewRecorder()
	fault(reply, r, http.HandlerFunc(p.forward))
	promised, _ := strconv.Atoi(reply.Header().Get("Content-Length"))
	if r.Context().Err() == nil && reply.Body.Len() >= promised {
		p.mu.Lock()
		request.Status = reply.Code
		p.mu.Unlock()
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

// forward carries on when the client gives up, as a real server would.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	target := p.target
	p.mu.Unlock()
	proxy := httputil.ReverseProxy{
		Transport: p.transport,
		Rewrite:   func(request *httputil.ProxyRequest) { request.SetURL(target) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}
	proxy.ServeHTTP(w, r.WithContext(p.closed))
}
