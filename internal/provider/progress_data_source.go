package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/reconcile"
)

// defaultCommitInterval is that of a stock worker.
const defaultCommitInterval = time.Minute

type progressDataSource struct{ dataSourceBase }

type progressModel struct {
	readTimeouts
	filterModel
	Window         types.String `tfsdk:"window"`
	CommitInterval types.String `tfsdk:"commit_interval"`

	Connectors   map[string]connectorProgressModel `tfsdk:"connectors"`
	MissingNames []string                          `tfsdk:"missing_names"`
}

type connectorProgressModel struct {
	Advanced   types.Bool  `tfsdk:"advanced"`
	Stalled    types.Bool  `tfsdk:"stalled"`
	Lag        types.Int64 `tfsdk:"lag"`
	Partitions types.List  `tfsdk:"partitions"`
}

var partitionProgress = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"topic":     computedString("Name of the topic."),
	"partition": computedInt("Number of the partition."),
	"offset":    computedInt("The committed offset, or null if there is none."),
	"end":       computedInt("The offset that the partition's next record will get."),
	"lag": computedInt("`end` less `offset`, without what retention has deleted. With no committed offset it is all that the partition holds, " +
		"or 0 if the sink sets `consumer.override.auto.offset.reset` to `latest`."),
	"stalled": computedBool("Whether records were waiting at the first sample, and the offset had not moved by the second."),
}}

func (*progressDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataSourceSchema(ctx, "Whether records move, from two samples of committed offsets. With the provider's `kafka` argument, sinks also have lag and stalls. "+
		"Sources, and sinks without `kafka`, have `advanced` alone and need Kafka 3.5.",
		withFilters(map[string]schema.Attribute{
			"window": schema.StringAttribute{
				Optional: true, Validators: validDuration,
				MarkdownDescription: "Time between the two samples, which every read takes. `0s` gives lag at once. Default: twice `commit_interval`.",
			},
			"commit_interval": schema.StringAttribute{
				Optional: true, Validators: []validator.String{stringCheck{"duration", checkInterval}},
				MarkdownDescription: "How often the connectors commit: the workers' `offset.flush.interval.ms`, which they do not report, " +
					"or longer for a plugin that commits only when it closes a file. Default: `60s`.",
			},

			"missing_names": computedStrings("Those of `names` that no connector has, sorted."),
			"connectors": schema.MapNestedAttribute{
				Computed: true, MarkdownDescription: "The matches, by name.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"advanced": computedBool("Whether a committed offset moved on between the samples. For a source any change counts, even by a heartbeat. Never null."),
					"stalled": computedBool("Whether any partition is stalled. A paused, stopped or caught-up sink is not, nor one that has only transaction markers left. " +
						"Null if `lag` is, or if `window` is under twice `commit_interval`."),
					"lag": computedInt("Sum of the partitions' lag, in records. As in Kafka's own tools, a transaction marker counts as one. " +
						"Null for a source, without `kafka`, and with a warning for a sink that the brokers cannot tell about."),
					"partitions": computedObjects("Every partition that the sink reads, sorted, at the second sample. Null if `lag` is.", partitionProgress.Attributes),
				}},
			},
		}))
}

func checkInterval(text string) error {
	if interval, err := time.ParseDuration(text); err == nil && interval == 0 {
		return errors.New("it must be above zero")
	}
	return checkDuration(text)
}

func (d *progressDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.read(ctx, req, resp, &progressModel{}, "Cannot measure progress")
}

func (m *progressModel) fill(ctx context.Context, report *reporter) error {
	interval, cluster := durationOr(m.CommitInterval, defaultCommitInterval), report.session.cluster
	sampling := reconcile.Sampling{Window: durationOr(m.Window, 2*interval), CommitInterval: interval}
	if deadline, _ := ctx.Deadline(); time.Until(deadline) <= sampling.Window {
		return fmt.Errorf("a window of %s does not fit in the read timeout. Raise read in the timeouts block", sampling.Window)
	}
	fleet, err := m.selectFleet(ctx, cluster, nil)
	if err != nil {
		return err
	}
	measured, err := cluster.MeasureProgress(ctx, fleet, sampling)

	m.Connectors, m.MissingNames = map[string]connectorProgressModel{}, nonNil(fleet.Missing)
	for _, name := range slices.Sorted(maps.Keys(measured)) {
		progress := measured[name]
		if progress.Caveat != nil {
			about := report.session.report(name, report.diags)
			about.redactor.AddConfig(fleet.Connectors[name].Info.Config, nil)
			about.Warn("Progress is only partly known", sentence(progress.Caveat.Error()))
		}
		m.Connectors[name] = connectorProgressModel{
			Advanced:   types.BoolValue(progress.Advanced),
			Stalled:    types.BoolPointerValue(progress.Stalled),
			Lag:        types.Int64PointerValue(progress.Lag),
			Partitions: partitionList(progress.Partitions),
		}
	}
	return err
}

func partitionList(partitions []reconcile.PartitionProgress) types.List {
	objectType, _ := partitionProgress.Type().(types.ObjectType)
	if partitions == nil {
		return types.ListNull(objectType)
	}
	elements := make([]attr.Value, len(partitions))
	for i, p := range partitions {
		elements[i] = types.ObjectValueMust(objectType.AttrTypes, map[string]attr.Value{
			"topic":     types.StringValue(p.Topic),
			"partition": types.Int64Value(int64(p.Number)),
			"offset":    types.Int64PointerValue(p.Committed),
			"end":       types.Int64Value(p.End),
			"lag":       types.Int64Value(p.Lag),
			"stalled":   types.BoolPointerValue(p.Stalled),
		})
	}
	return types.ListValueMust(objectType, elements)
}
