package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const offsetsStay = "Offsets are not rolled back: records that were handled or skipped meanwhile stay so."

// Apply is Update for a declaration, which may rename the connector. It waits for its turn, and undoes
// a change that fails. The change and its undoing each get the time limit, so ctx should have no deadline.
func (c *Connector) Apply(ctx context.Context, u reconcile.Update, limit time.Duration) (reconcile.Outcome, error) {
	report, err := c.awaitTurn(ctx, u, limit)
	if err != nil {
		return reconcile.Outcome{}, err
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	unlock, err := c.lock(limited)
	if err != nil {
		report(false, err)
		return reconcile.Outcome{}, err
	}
	defer unlock()

	if u.Config.Renames() {
		r := &renaming{Connector: c, old: c.Other(u.Config.Prior.Name), update: u}
		defer r.release()
		err = r.run(limited)
		report(r.state == connect.Running, err)
		if err != nil {
			err = r.undo(ctx, limit, err)
		}
		return r.outcome, err
	}
	r := &rollout{Connector: c, update: u}
	err = r.run(limited)
	report(r.Want == connect.Running, err)
	if u.MayRollBack(r.Steps, r.outcome) && (IsUnhealthy(err) || errors.Is(err, context.DeadlineExceeded)) {
		err = r.rollBack(ctx, limit, err)
	}
	return r.outcome, err
}

// withSequel adds what followed a failure. Only the failure decides what kind of error it is.
func withSequel(failure error, format string, args ...any) error {
	return fmt.Errorf("%w\n\n%s", failure, fmt.Sprintf(format, args...))
}

// rollBack writes the old config again, and adds to the failure what came of that.
func (r *rollout) rollBack(ctx context.Context, limit time.Duration, failure error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	update, err := r.planRollback(ctx)
	if err != nil {
		return withSequel(failure, "It was not rolled back: %s.", err)
	}
	back := &rollout{Connector: r.Connector, update: update, undoes: true}
	if err = back.run(ctx); !back.outcome.Config {
		if back.outcome.MayBeWritten {
			r.outcome.Event = reconcile.Unverified
		}
		return withSequel(failure, "Writing the old config back failed too: %s\n\n%s", err, offsetsStay)
	}

	r.outcome = reconcile.Outcome{
		RolledBack: true, Masking: cmp.Or(back.outcome.Masking, r.outcome.Masking),
		Event: cmp.Or(back.outcome.Event, reconcile.Unverified), OutdatedKeys: back.outcome.OutdatedKeys,
	}
	switch {
	case err != nil:
		return withSequel(failure, "The old config was written back, but is not healthy either:\n%s\n\n%s", err, offsetsStay)
	case back.Want != connect.Running:
		return withSequel(failure, "The old config is back, and the connector is %s. %s", strings.ToLower(string(back.Want)), offsetsStay)
	}
	return withSequel(failure, "The old config runs again. %s", offsetsStay)
}

func (r *rollout) planRollback(ctx context.Context) (reconcile.Update, error) {
	ctx, cancel := context.WithTimeout(ctx, cleanupTime)
	defer cancel()
	now, err := r.Current(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the cluster does not answer (%w)", err)
	}
	if err != nil {
		return reconcile.Update{}, err
	}
	return r.update.Rollback(r.Steps, r.before, now)
}
