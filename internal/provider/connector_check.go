package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// checkCreation is what a plan asks the worker about a new connector.
func (p *connectorPlan) checkCreation(ctx context.Context) {
	p.require(ctx, connect.FeatureInitialState, p.config.creation(p.session, p.report.diags).NeedsInitialState())
	p.checkOffsetArguments(ctx)
	if donor := p.config.OffsetsFrom.ValueString(); donor != "" && !p.report.diags.HasError() {
		p.checkDonor(ctx, donor)
	}
	p.validateOnWorker(ctx, p.change.Next.Merged())
}

// checkUpdate is what it asks about one that exists.
func (p *connectorPlan) checkUpdate(ctx context.Context, rewrites bool) {
	p.require(ctx, connect.FeatureStop, p.Next.State == connect.Stopped)
	p.checkOffsetArguments(ctx)
	if p.change.Renames() {
		p.require(ctx, connect.FeatureInitialState, true)
		p.checkDonor(ctx, p.state.Name.ValueString())
	}
	if rewrites && !p.Unknown.Config {
		if write := p.pendingWrite(ctx); len(write.Changed) > 0 {
			p.report.check(conflictingChanges, p.report.connector().Intend(func(i *reconcile.Intent) { i.Rewrites = write.Changed }))
			p.validateOnWorker(ctx, write.Config)
		}
	}
}

func (p *connectorPlan) checkDonor(ctx context.Context, donor string) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	connector := p.existing(donor)
	p.report.check(conflictingChanges, connector.Intend(func(i *reconcile.Intent) { i.Successor = p.config.Name.ValueString() }))
	live, offsets, err := connector.StoredOffsets(ctx, connect.FeatureReadOffsets)
	switch {
	case err == nil && len(offsets) == 0 && donor == p.state.Name.ValueString():
		p.report.fail("Cannot rename connector", fmt.Errorf("connector %q has committed no offsets yet", donor), "Wait until it has, or remove offsets_from.")
	case donor == p.state.Name.ValueString():
		p.report.warnf("Connector will be renamed", "Connector %q will be stopped, and deleted once its successor has its offsets and is healthy. "+
			"Should that fail, it runs again.", donor)
	case live.Info != nil:
		p.report.warnf("Another connector will be stopped", "Connector %q will be stopped, so that this one can take over its offsets. "+
			"It stays stopped, unless the creation fails or this apply destroys it.", donor)
	}
}

// validateOnWorker reports the worker's verdict on a new or changed config.
func (p *connectorPlan) validateOnWorker(ctx context.Context, config map[string]string) {
	if p.planValidation == validationOff || (p.Unknown.Config && !p.deletesHealthy) {
		return
	}
	validation := p.report.connector().Validate(ctx, config)
	p.passwords = validation.Passwords
	if p.Unknown.Config { // its keys are known, and at apply a typo would be found only after the delete
		validation.Findings = []lifecycle.Finding{{Message: "The worker can give no verdict on values that are not known yet.", Undecided: true}}
	}
	for _, finding := range validation.Findings {
		at, detail := path.Empty(), finding.Message
		if finding.Key != "" {
			at, detail = quotablePath(p.change.Next, p.passwords, finding.Key), finding.Key+": "+finding.Message
		}
		switch {
		case finding.Incurable, p.planValidation == validationStrict && !p.Unknown.Config:
			p.report.add(diag.SeverityError, at, "Invalid connector config", detail)
		case p.deletesHealthy && !finding.Undecided:
			p.report.add(diag.SeverityError, at, "Connector config is refused", detail+"\n\nThe apply would delete the healthy connector first. "+
				`If something else in this apply cures this, set plan_validation = "off".`)
		default:
			p.report.add(diag.SeverityWarning, at, "Connector config may be refused", detail+"\n\nThe apply will fail unless something cures this first.")
		}
	}
	p.refuseTypos(validation.Typos)
}

// refuseTypos spares the keys that the connector has already, so that no upgrade or repair is blocked.
func (p *connectorPlan) refuseTypos(typos []connectorconfig.Typo) {
	allowed := elementStrings(p.config.AllowUnknownKeys.Elements())
	for _, typo := range typos {
		_, isLive := p.Live[typo.Key]
		_, wasLive := p.retiredKeys.Load(typo.Key) // Terraform plans a replacement again after its delete
		if !isLive && !wasLive && !connectorconfig.MatchesAny(allowed, typo.Key) && !p.config.AllowUnknownKeys.IsUnknown() {
			p.report.add(diag.SeverityError, quotablePath(p.change.Next, p.passwords, typo.Key), "Misspelt config key",
				fmt.Sprintf("No plugin declares %q, and Connect would ignore it; did you mean %q?\n\nIf it is right as it is, add it to allow_unknown_keys.", typo.Key, typo.Meant))
		}
	}
}

func (p *connectorPlan) warnOfSecrets() {
	if held := p.change.StillHeld(); len(held) > 0 && !p.Unknown.Config {
		p.report.warnf("Secrets are not managed", "These keys are kept out of state, and updates leave them as they are: %s.\n\n"+
			"Declare them in config_wo or config_sensitive, or list them in ignore_config_keys.", reconcile.Enumerate(held, ", "))
	}
	if keys := p.passwords.SecretKeys(p.change.Next.Plain); len(keys) > 0 {
		p.report.warnf("Secret in config", "Plans show config, and it seems to hold a secret in: %s.\n\n"+
			"Move that to config_wo, which stays out of state too, or to config_sensitive.", reconcile.Enumerate(keys, ", "))
	}
}

// require fails a plan that needs what the worker lacks. If it cannot ask, the apply will.
func (p *connectorPlan) require(ctx context.Context, feature connect.Feature, needed bool) {
	if !needed {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	if err := p.cluster.Client().Require(ctx, feature); errors.Is(err, connect.ErrUnsupported) {
		p.report.fail("Kafka Connect is too old", err)
	}
}
