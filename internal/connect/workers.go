package connect

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// caughtUpFor is how long a worker may be silent before it could have restarted unseen.
const caughtUpFor = 5 * time.Second

// worker is one configured address. Its other fields belong to workers.mu.
type worker struct {
	base string

	info       *ServerInfo
	lastAnswer time.Time
	caughtUp   bool
}

// workers remembers what the configured addresses have done so far.
type workers struct {
	all []*worker

	mu           sync.Mutex
	inUse        *worker
	leader       *worker // a guess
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
	ws.inUse, ws.leader = ws.all[0], ws.all[0]
	return ws
}

func (ws *workers) current() *worker {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.inUse
}

func (ws *workers) likelyLeader() *worker {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.leader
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
	gone := failure != nil && failure.foreign
	if w == ws.leader && (gone || (failure != nil && errors.Is(failure, errNotLeader))) {
		ws.leader = ws.after(w)
	}
	if !gone {
		w.caughtUp = w.caughtUp && sent.Sub(w.lastAnswer) < caughtUpFor
		w.lastAnswer, ws.everAnswered = time.Now(), true
		return
	}
	w.caughtUp = false
	if w == ws.inUse && failure.retry != retryNever {
		ws.inUse = ws.after(w)
	}
	if ws.firstFailure.IsZero() {
		ws.firstFailure = time.Now()
	}
}

// hopeless reports whether nothing has answered as Connect for the whole of patience.
func (ws *workers) hopeless(patience time.Duration) bool {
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

func (ws *workers) serverInfo(w *worker) *ServerInfo {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return w.info
}

func (ws *workers) setServerInfo(w *worker, info *ServerInfo) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	w.info = info
}
