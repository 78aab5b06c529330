package connect

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// caughtUpFor is how long a worker may be silent before it could have restarted unseen.
const caughtUpFor = 5 * time.Second

// worker is one configured address.
type worker struct {
	base string
	info atomic.Pointer[ServerInfo]
	// hasHealth is set once it has passed /health, which shows that it runs Kafka 3.9 or later.
	hasHealth atomic.Bool

	// These belong to workers.mu.
	lastAnswer time.Time
	caughtUp   bool
}

// workers remembers what the configured addresses have done so far.
type workers struct {
	all                 []*worker
	inUse, likelyLeader atomic.Pointer[worker]

	mu           sync.Mutex
	everAnswered bool
	firstFailure time.Time
	failure      error
}

func newWorkers(urls []*url.URL) *workers {
	ws := &workers{}
	for _, u := range urls {
		bare := *u
		bare.User = nil
		ws.all = append(ws.all, &worker{base: strings.TrimRight(bare.String(), "/")})
	}
	ws.inUse.Store(ws.all[0])
	ws.likelyLeader.Store(ws.all[0])
	return ws
}

func (ws *workers) after(w *worker) *worker {
	return ws.all[(slices.Index(ws.all, w)+1)%len(ws.all)]
}

// record notes the outcome of an attempt, and moves on from a worker that did not answer.
func (ws *workers) record(w *worker, sent time.Time, failure *Error) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.failure = nil
	if failure != nil && failure.retry != retryNever {
		ws.failure = failure
	}
	gone := failure != nil && failure.notFromConnect
	if gone || (failure != nil && errors.Is(failure, errNotLeader)) {
		ws.likelyLeader.CompareAndSwap(w, ws.after(w))
	}
	if !gone {
		w.caughtUp = w.caughtUp && sent.Sub(w.lastAnswer) < caughtUpFor
		w.lastAnswer, ws.everAnswered = time.Now(), true
		return
	}
	w.caughtUp = false
	if failure.retry != retryNever {
		ws.inUse.CompareAndSwap(w, ws.after(w))
	}
	if ws.firstFailure.IsZero() {
		ws.firstFailure = time.Now()
	}
}

func (ws *workers) neverAnsweredIn(patience time.Duration) bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return !ws.everAnswered && !ws.firstFailure.IsZero() && time.Since(ws.firstFailure) >= patience
}

func (ws *workers) restartPatience() {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.firstFailure = time.Time{}
}

func (ws *workers) lastFailure() error {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.failure
}

func (ws *workers) isCaughtUp(w *worker) bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return w.caughtUp && time.Since(w.lastAnswer) < caughtUpFor
}

func (ws *workers) setCaughtUp(w *worker) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	w.caughtUp, w.lastAnswer = true, time.Now()
}
