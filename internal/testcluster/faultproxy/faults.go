package faultproxy

import (
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// Fault handles a request in the proxy's place. next forwards it.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// LoseReply forwards the request and cuts the connection instead of answering.
func LoseReply() Fault {
	return func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		cut()
	}
}

// BeforeReply forwards the request, and calls do before it passes the reply on.
func BeforeReply(do func()) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		do()
		send(w, reply, reply.Body.Bytes())
	}
}

// Rewrite forwards the request and edits the body of the reply.
func Rewrite(edit func(body []byte) []byte) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		send(w, reply, edit(reply.Body.Bytes()))
	}
}

func send(w http.ResponseWriter, reply *httptest.ResponseRecorder, body []byte) {
	w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
	w.WriteHeader(reply.Code)
	_, _ = w.Write(body)
}

// Drop cuts the connection without forwarding.
func Drop() Fault {
	return func(http.ResponseWriter, *http.Request, http.Handler) { cut() }
}

// Truncate forwards the request and cuts the connection halfway through the
// body of the reply.
func Truncate() Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		body := reply.Body.Bytes()
		maps.Copy(w.Header(), reply.Header())
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.WriteHeader(reply.Code)
		// Sending less than Content-Length makes the server close the connection.
		_, _ = w.Write(body[:len(body)/2])
	}
}

// Reply answers without forwarding.
func Reply(status int, contentType, body string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Delay forwards the request after d, unless the client has given up by then.
func Delay(d time.Duration) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		select {
		case <-time.After(d):
			next.ServeHTTP(w, r)
		case <-r.Context().Done():
			cut()
		}
	}
}

// ApplyLater answers at once with Connect's timeout error and forwards the
// request after d, as a busy worker does.
func ApplyLater(d time.Duration) Fault {
	timedOut := Reply(http.StatusInternalServerError, "application/json", `{"error_code":500,"message":"Request timed out"}`)
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		late := r.Clone(context.WithoutCancel(r.Context()))
		time.AfterFunc(d, func() {
			defer ignoreCut()
			next.ServeHTTP(httptest.NewRecorder(), late)
		})
		timedOut(w, r, next)
	}
}

// On applies fault to the first times requests, or with 0 to all, that have the
// method and whose escaped path matches. An empty method matches any.
func On(method, pathRegexp string, times int, fault Fault) Fault {
	path := regexp.MustCompile(pathRegexp)
	var seen atomic.Int64
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		matches := (method == "" || method == r.Method) && path.MatchString(r.URL.EscapedPath())
		if matches && (times == 0 || seen.Add(1) <= int64(times)) {
			fault(w, r, next)
			return
		}
		next.ServeHTTP(w, r)
	}
}

// Chain passes what each fault forwards to the one after it.
func Chain(faults ...Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if len(faults) == 0 {
			next.ServeHTTP(w, r)
			return
		}
		faults[0](w, r, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			Chain(faults[1:]...)(w, r, next)
		}))
	}
}

// Random applies one of the faults to a share of the requests, given as a rate
// from 0 to 1. The seed fixes the sequence of choices.
func Random(seed uint64, rate float64, faults ...Fault) Fault {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		fault := Chain()
		mu.Lock()
		if random.Float64() < rate {
			fault = faults[random.IntN(len(faults))]
		}
		mu.Unlock()
		fault(w, r, next)
	}
}

// cut makes net/http close the connection without a reply.
func cut() { panic(http.ErrAbortHandler) }

// ignoreCut, deferred, lets cut be called where there is no connection.
func ignoreCut() {
	if cause := recover(); cause != nil && cause != any(http.ErrAbortHandler) {
		panic(cause)
	}
}
