package provider

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Offsets that were read have these types, which the sink and source arguments accept.
var (
	sinkOffsetType   = types.ObjectType{AttrTypes: map[string]attr.Type{"topic": types.StringType, "partition": types.Int64Type, "offset": types.Int64Type}}
	sourceOffsetType = types.ObjectType{AttrTypes: map[string]attr.Type{"partition": types.StringType, "offset": types.StringType}}
	offsetListsType  = map[string]attr.Type{"sink": types.ListType{ElemType: sinkOffsetType}, "source": types.ListType{ElemType: sourceOffsetType}}
)

// offsetEntryAttributes returns the sink and source arguments, for moving offsets or for seeding them.
func offsetEntryAttributes(moving bool) map[string]schema.Attribute {
	const maxPartition = 1<<31 - 1
	notNegative := []validator.Int64{int64validator.AtLeast(0)}
	nullOffset := ""
	if moving {
		nullOffset = " Null deletes the partition's offset."
	}
	sink := map[string]schema.Attribute{
		"topic": schema.StringAttribute{Required: true, Validators: []validator.String{stringvalidator.LengthAtLeast(1)}, MarkdownDescription: "Kafka topic."},
		"partition": schema.Int64Attribute{
			Required: true, Validators: []validator.Int64{int64validator.Between(0, maxPartition)}, MarkdownDescription: "Partition of the topic.",
		},
		"offset": schema.Int64Attribute{Optional: true, Validators: notNegative, MarkdownDescription: "Offset of the next record to read." + nullOffset},
	}
	source := map[string]schema.Attribute{
		"partition": schema.StringAttribute{Required: true, MarkdownDescription: "The plugin's partition, as a flat JSON object. Use `jsonencode`."},
		"offset":    schema.StringAttribute{Optional: true, MarkdownDescription: "The plugin's offset, as a flat JSON object with the plugin's own types." + nullOffset},
	}
	if moving {
		const expect = "The offset that must be stored now, or nothing is written. Default: no check."
		sink["expect"] = schema.Int64Attribute{Optional: true, Validators: notNegative, MarkdownDescription: expect}
		source["expect"] = schema.StringAttribute{Optional: true, MarkdownDescription: expect}
	}
	noNulls := []validator.List{listvalidator.NoNullValues()}
	return map[string]schema.Attribute{
		"sink": schema.ListNestedAttribute{
			Optional: true, Validators: noNulls, NestedObject: schema.NestedAttributeObject{Attributes: sink},
			MarkdownDescription: "Offsets for a sink connector, one entry for each partition.",
		},
		"source": schema.ListNestedAttribute{
			Optional: true, Validators: noNulls, NestedObject: schema.NestedAttributeObject{Attributes: source},
			MarkdownDescription: "Offsets for a source connector, one entry for each partition.",
		},
	}
}

// parseOffsets reads the sink and source arguments under parent, leaving out entries with unknown values.
func parseOffsets(parent path.Path, sink, source types.List, diags *diag.Diagnostics) reconcile.OffsetMove {
	move, elements, parse := reconcile.OffsetMove{Type: connect.TypeSink}, sink.Elements(), parseSinkEntry
	if sources := source.Elements(); len(sources) > 0 {
		if len(elements) > 0 {
			diags.AddAttributeError(parent.AtName("source"), "Conflicting offsets", "A connector is a sink or a source. Give entries in only one of sink and source.")
		}
		move.Type, elements, parse = connect.TypeSource, sources, parseSourceEntry
	}
	seen := map[string]int{}
	for i, element := range elements {
		object, _ := element.(types.Object)
		if object.IsNull() || object.IsUnknown() || slices.ContainsFunc(slices.Collect(maps.Values(object.Attributes())), attr.Value.IsUnknown) {
			continue
		}
		at := parent.AtName(move.Type).AtListIndex(i)
		entry, ok := parse(at, object, diags)
		if first, repeated := seen[entry.Partition.String()]; ok && repeated {
			diags.AddAttributeError(at, "Duplicate partition", fmt.Sprintf("Entries %d and %d of %s are for the same partition. Keep one.", first, i, move.Type))
		} else if ok {
			seen[entry.Partition.String()] = i
			move.Entries = append(move.Entries, entry)
		}
	}
	return move
}

func parseSinkEntry(_ path.Path, entry types.Object, _ *diag.Diagnostics) (reconcile.OffsetEntry, bool) {
	return reconcile.OffsetEntry{
		Partition: reconcile.SinkPartition(field[types.String](entry, "topic").ValueString(), field[types.Int64](entry, "partition").ValueInt64()),
		Offset:    reconcile.SinkOffset(field[types.Int64](entry, "offset").ValueInt64Pointer()),
		Expect:    reconcile.SinkOffset(field[types.Int64](entry, "expect").ValueInt64Pointer()),
	}, true
}

func parseSourceEntry(at path.Path, object types.Object, diags *diag.Diagnostics) (reconcile.OffsetEntry, bool) {
	ok := true
	fields := func(name string) connect.Fields {
		text := field[types.String](object, name)
		if text.IsNull() {
			return nil
		}
		parsed, err := reconcile.ParseFields(text.ValueString())
		if err != nil {
			diags.AddAttributeError(at.AtName(name), "Invalid source "+name, sentence(err.Error()))
			ok = false
		}
		return parsed
	}
	entry := reconcile.OffsetEntry{Partition: fields("partition"), Offset: fields("offset"), Expect: fields("expect")}
	return entry, ok
}

// offsetLists is the reverse of parseOffsets.
func offsetLists(connectorType string, offsets []connect.Offset) (sink, source types.List) {
	var sinks, sources []attr.Value
	for _, o := range offsets {
		if connectorType == connect.TypeSink {
			topic, partition, offset := reconcile.SinkPosition(o)
			sinks = append(sinks, types.ObjectValueMust(sinkOffsetType.AttrTypes, map[string]attr.Value{
				"topic": types.StringValue(topic), "partition": types.Int64Value(partition), "offset": types.Int64PointerValue(offset),
			}))
			continue
		}
		offset := types.StringNull()
		if o.Offset != nil {
			offset = types.StringValue(o.Offset.String())
		}
		sources = append(sources, types.ObjectValueMust(sourceOffsetType.AttrTypes, map[string]attr.Value{
			"partition": types.StringValue(o.Partition.String()), "offset": offset,
		}))
	}
	return types.ListValueMust(sinkOffsetType, sinks), types.ListValueMust(sourceOffsetType, sources)
}
