package connect

import (
	"context"
	"errors"
	"time"
)

// WithGrace returns a context for work that must not be left half done. It ends
// that long after ctx is interrupted, or after ctx has reached its deadline.
func WithGrace(ctx context.Context, afterInterrupt, afterDeadline time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		grace := afterInterrupt
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			grace = afterDeadline
		}
		time.AfterFunc(grace, cancel)
	})
	return longer, func() { stop(); cancel() }
}
