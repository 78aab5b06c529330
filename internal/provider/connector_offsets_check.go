package provider

import (
	"context"
	"errors"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const conflictingChanges = "Changes conflict"

// checkOffsetArguments is part of the plan of every create and update.
func (p *connectorPlan) checkOffsetArguments(ctx context.Context) {
	p.require(ctx, connect.FeatureWriteOffsets, p.config.ResetOffsetsOnDestroy.ValueBool())
	if creates := !p.config.Name.Equal(p.state.Name); creates && !p.Unknown.Config {
		p.checkSeed(ctx)
	}
}

func (p *connectorPlan) checkSeed(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	err := p.report.connector().CheckSeed(ctx, p.change.Next.Merged(), p.config.seed(p.report.diags))
	if errors.Is(err, lifecycle.ErrUnchecked) || reconcile.MayPass(err) {
		p.report.warnf("initial_offsets will be checked at apply", "As things stand the apply may fail: %s", err)
	} else {
		p.report.check("Invalid initial_offsets", err)
	}
}

func planResetOnDestroy(ctx context.Context, report *reporter) {
	var err error
	if report.session.offline == nil {
		report.check(conflictingChanges, report.connector().Intend(func(i *reconcile.Intent) { i.ResetsOnDestroy = true }))
		ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
		defer cancel()
		err = report.connector().CheckReset(ctx)
	}
	switch {
	case errors.Is(err, reconcile.ErrSplitClusters):
		report.fail("Cannot reset offsets", err, "Or apply reset_offsets_on_destroy = false, to destroy the connector and keep its offsets.")
	case errors.Is(err, reconcile.ErrSharedGroup):
		report.warnf("Offsets will be kept", "reset_offsets_on_destroy is set, but %s. The group is kept unless they are all gone by then.", err)
	default: // if the cluster could not be asked, the apply asks again
		report.Warn("Offsets will be reset", "reset_offsets_on_destroy is set, so a later connector of this name will start afresh.")
	}
}
