package provider

import (
	"context"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const conflictingChanges = "Changes conflict"

// checkOffsetArguments is part of the plan of every create and update.
func (p *connectorPlan) checkOffsetArguments(ctx context.Context) {
	p.require(ctx, connect.FeatureWriteOffsets, p.config.ResetOffsetsOnDestroy.ValueBool())
}

func planResetOnDestroy(report *reporter) {
	if report.session.offline == nil {
		report.check(conflictingChanges, report.connector().Intend(func(i *reconcile.Intent) { i.ResetsOnDestroy = true }))
	}
	report.Warn("Offsets will be reset", "reset_offsets_on_destroy is set, so a later connector of this name will start afresh.")
}
