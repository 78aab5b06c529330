package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

const (
	defaultMaxAttempts = 3
	defaultGracePeriod = 5 * time.Minute
)

var lastRestartType = map[string]attr.Type{"at": types.StringType, "attempt": types.Int64Type, "root_cause": types.StringType}

// restartPolicy is auto_restart with its defaults. Without auto_restart it allows no attempt.
type restartPolicy struct {
	maxAttempts int64
	gracePeriod time.Duration
}

func (m connectorModel) restartPolicy() restartPolicy {
	if m.AutoRestart.IsNull() {
		return restartPolicy{}
	}
	attributes := m.AutoRestart.Attributes()
	grace, _ := attributes["grace_period"].(types.String)
	policy := restartPolicy{maxAttempts: defaultMaxAttempts, gracePeriod: durationOr(grace, defaultGracePeriod)}
	if attempts, _ := attributes["max_attempts"].(types.Int64); !attempts.IsNull() {
		policy.maxAttempts = attempts.ValueInt64()
	}
	return policy
}

// restartDue reports whether this configuration calls for a restart of what the refresh found failed.
func (m connectorModel) restartDue(state connectorModel, private connectorPrivate) (attempt int64, due bool) {
	policy := m.restartPolicy()
	at, _ := state.LastRestart.Attributes()["at"].(types.String)
	last, _ := time.Parse(time.RFC3339, at.ValueString())
	resting := stateOf(m.State) == connect.Paused || stateOf(m.State) == connect.Stopped
	return private.RestartAttempts + 1, !private.FailedAt.IsZero() && !resting &&
		private.RestartAttempts < policy.maxAttempts && private.FailedAt.Sub(last) >= policy.gracePeriod
}

// autoRestart restarts what has failed, if anything still has, and returns the
// new last_restart. It only ever warns, so that it blocks nothing else.
func autoRestart(ctx context.Context, report *reporter, plan connectorModel, private *connectorPrivate) (types.Object, bool) {
	const summary = "Automatic restart did not help"
	connector := report.connector()
	live, err := connector.Current(ctx)
	if err != nil {
		report.Warn(summary, sentence(err.Error()))
	}
	if err != nil || !lifecycle.HasFailure(live) || lifecycle.RunState(live) != connect.Running {
		return types.Object{}, false
	}
	failure := connector.Describe(ctx, live)
	private.RestartAttempts++
	attempt, limit := private.RestartAttempts, plan.restartPolicy().maxAttempts
	record := types.ObjectValueMust(lastRestartType, map[string]attr.Value{
		"at": now(), "attempt": types.Int64Value(attempt), "root_cause": types.StringValue(failure.Cause()),
	})

	_, err = connector.Update(ctx, lifecycle.Update{Restart: &lifecycle.RestartFailed, Wait: plan.wait(report.session.wait)})
	if err != nil {
		report.warnf(summary, "After attempt %d of %d:\n%s", attempt, limit, sentence(err.Error()))
	} else {
		report.warnf("Connector was restarted", "auto_restart made attempt %d of %d, because:\n%s", attempt, limit, failure.Failures())
	}
	return record, true
}
