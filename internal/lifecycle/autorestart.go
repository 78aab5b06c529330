package lifecycle

import (
	"context"
	"fmt"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// AutoRestart restarts what has failed, if anything still has, and returns the cause.
// It only ever warns, so that it blocks nothing else.
func (c *Connector) AutoRestart(ctx context.Context, d reconcile.Declaration, attempt int64) (cause string, restarted bool) {
	const summary = "Automatic restart did not help"
	live, err := c.Current(ctx)
	if err != nil {
		c.observer.Warn(summary, err.Error())
	}
	if err != nil || !reconcile.HasFailure(live) || reconcile.RunStateOf(live, "").Likely != connect.Running {
		return "", false
	}
	failure := c.Describe(ctx, live)
	d.Wait.Progress = false
	if _, err = c.Update(ctx, reconcile.Update{Restart: &reconcile.RestartFailed, Wait: d.Wait}); err != nil {
		c.observer.Warn(summary, fmt.Sprintf("After attempt %d of %d:\n%s", attempt, d.AutoRestart.MaxAttempts, err))
	} else {
		c.observer.Warn("Connector was restarted", fmt.Sprintf("auto_restart made attempt %d of %d, because:\n%s", attempt, d.AutoRestart.MaxAttempts, failure.Failures()))
	}
	return failure.Cause(), true
}
