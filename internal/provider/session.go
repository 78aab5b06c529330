package provider

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const (
	// defaultTimeout outlasts the 5 minutes for which Connect keeps a dead worker's tasks unassigned.
	defaultTimeout     = 10 * time.Minute
	timeoutDescription = "Limit for the whole operation, with its retries and waits. Default: `10m`."
)

var (
	errUnknownConfig = errors.New("the provider's configuration depends on values that are not known until apply. " +
		"Give a data source a depends_on on what the provider needs, or apply that first with -target")
	errNoURL = errors.New("the provider has no address. Set url in the provider block, or KAFKA_CONNECT_URL")
)

// session is a configured provider. It lasts for one plan or one apply.
type session struct {
	cluster *lifecycle.Cluster
	// offline says why there is no cluster.
	offline                     error
	wait                        reconcile.Wait
	planValidation, onUnhealthy string

	// refreshed is set by any Read, which only a plan does, and created by any Create.
	refreshed, created atomic.Bool
	messageCounts      sync.Map
	// retiredKeys has the config keys of the connectors that this run has deleted, perhaps to replace them.
	retiredKeys sync.Map
}

// waitFor is the provider's default wait, for a connector with that min_tasks.
func (s *session) waitFor(minTasks types.Int64) reconcile.Wait {
	wait := s.wait
	wait.MinTasks = knownInt(minTasks)
	return wait
}

// awaitsApply reports whether the cluster cannot be asked yet, because this apply will build it.
func (s *session) awaitsApply() bool { return errors.Is(s.offline, errUnknownConfig) }

// reportPlan leaves out the warnings of the plan that Terraform repeats during an apply. Nothing in the
// protocol marks that plan, but Terraform offers deferral only then. Being a guess, it may skip no check.
func (s *session) reportPlan(name string, req resource.ModifyPlanRequest, diags *diag.Diagnostics) *reporter {
	r := s.report(name, diags)
	r.errorsOnly = req.ClientCapabilities.DeferralAllowed && !s.refreshed.Load()
	return r
}

// online returns a reporter for work on the cluster, or nil after adding an error.
func (s *session) online(name string, diags *diag.Diagnostics) *reporter {
	r := s.report(name, diags)
	if s.offline != nil {
		r.fail("No Kafka Connect cluster to talk to", s.offline)
		return nil
	}
	return r
}

// withTimeout applies one timeout of a timeouts block.
func withTimeout(ctx context.Context, timeout func(context.Context, time.Duration) (time.Duration, diag.Diagnostics), diags *diag.Diagnostics) (context.Context, context.CancelFunc) {
	limit, problems := timeout(ctx, defaultTimeout)
	diags.Append(problems...)
	return context.WithTimeout(ctx, limit)
}
