package provider

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const (
	cannotMove         = "Cannot move offsets"
	leftStoppedSummary = "Offsets moved, but the connector is still stopped"
)

// previewMove shows the stored and the new offsets, and refuses a move that cannot work.
func previewMove(ctx context.Context, report *reporter, move reconcile.OffsetMove) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	var survey reconcile.Survey
	err := report.session.offline
	if err == nil && report.name == "" {
		err = errors.New("the connector's name is not known until apply")
	}
	if err == nil {
		survey, err = report.connector().Survey(ctx, move)
	}
	switch {
	case errors.Is(err, connect.ErrUnsupported):
		report.fail("Kafka Connect is too old", err)
		return
	case err != nil && move.To != nil && report.session.offline == nil && !report.session.cluster.SeesKafka():
		report.fail(cannotMove, reconcile.ErrNoBrokers)
		return
	case err != nil:
		announceMove(report, fmt.Sprintf("The apply will write:\n%s\n\nThe stored offsets cannot be shown: %s", move.Targets(), err))
		return
	}

	move, err = survey.Resolve(move)
	if err != nil && !reconcile.MayPass(err) {
		report.fail(cannotMove, err, moveAdvice(err)...)
		return
	}
	pause := "The connector will be stopped for a moment."
	if reconcile.RunStateOf(survey.Live, "").Likely == connect.Stopped {
		pause = "The connector is stopped, and will stay so."
	}
	detail := fmt.Sprintf("%s Stored now -> new:\n%s", pause, survey.Preview(move))
	if err != nil {
		detail += fmt.Sprintf("\n\nAs things stand the apply will fail: %s.", err)
	}
	announceMove(report, detail)
}

// announceMove gives each move a summary of its own, since Terraform shows only the first of the warnings that share one.
func announceMove(report *reporter, detail string) {
	first := "Offsets will be written"
	if report.name != "" {
		first += ": " + report.name
	}
	summary := first
	for n := 2; !report.session.isAmongFirst(summary, 1); n++ {
		summary = fmt.Sprintf("%s (%d)", first, n)
	}
	unnamed := *report
	unnamed.name = ""
	unnamed.warnInFull(summary, detail)
}

func moveAdvice(err error) []string {
	if errors.Is(err, reconcile.ErrSharedGroup) {
		return []string{`Move only this sink's partitions, by to = "earliest" or by sink entries with a null offset, while the others are stopped.`}
	}
	return nil
}
