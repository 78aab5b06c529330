package provider

import (
	"context"
	"fmt"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// checkReplacement guards the connector that a creation would take the place of, if there is one.
func (p *connectorPlan) checkReplacement(ctx context.Context, renamed bool) {
	if p.offline != nil {
		p.refuseToLose(p.change.StillHeld(), renamed)
		return
	}
	// Terraform plans a taint or a -replace without the prior state. Unless the plan has made no refresh, that has shown it.
	prior := p.report.connector().Remembered()
	switch {
	case renamed:
		prior = &p.Stored
	case prior == nil && p.refreshed.Load():
		return
	case prior == nil:
		prior = &reconcile.Stored{Config: connectorconfig.Declaration{Name: p.report.name}}
	}
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	live, listed := p.existing(prior.Config.Name).Listed(ctx)
	change := prior.ChangeTo(p.Next)
	if !listed {
		p.refuseToLose(change.StillHeld(), renamed)
		return
	}
	p.Live = live.Info.Config
	p.deletesHealthy = reconcile.Assess(live, reconcile.RunStateOf(live, "").Likely, prior.Wait).Condition == reconcile.Healthy
	if len(change.Unclaimed(p.Live)) > 0 {
		passwords, err := p.cluster.PasswordKeys(ctx, p.Live)
		p.report.check("Cannot replace connector", err)
		p.refuseToLose(change.LostSecrets(p.Live, passwords), renamed)
	}
}

func (p *connectorPlan) refuseToLose(secrets []string, renamed bool) {
	if len(secrets) == 0 {
		return
	}
	wayOut := "Or keep the connector: leave out -replace, or run terraform untaint. To destroy one that is tainted, untaint it first or add -refresh=false."
	if renamed {
		wayOut = fmt.Sprintf("Or set offsets_from = %q, which carries them over along with the offsets.", p.state.Name.ValueString())
	}
	p.report.fail("Cannot replace connector", fmt.Errorf("only the old connector has the values of %s, and they would be deleted with it", reconcile.Enumerate(secrets, ", ")),
		"Declare them in config_wo or config_sensitive. "+wayOut)
}

func (p *connectorPlan) warnOfFreshStart() {
	if p.config.OffsetsFrom.IsNull() && p.config.InitialOffsets.IsNull() {
		p.report.warnf("Offsets stay with the old name", "Connect keeps offsets by connector name, so the replacement for %[1]q starts afresh: "+
			"a sink reads its topics again, and a source snapshots again.\n\nTo carry on where it left off, set offsets_from = %[1]q.", p.state.Name.ValueString())
	}
}
