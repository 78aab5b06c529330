package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connectorconfig"
)

var decodedType = map[string]attr.Type{"name": types.StringType, "config": types.MapType{ElemType: types.StringType}}

// decodeFunction reads one format of connector file.
type decodeFunction struct {
	name, summary, description string
	decode                     func(string) (connectorconfig.File, error)
}

func newDecodeJSON() function.Function {
	return decodeFunction{
		name: "decode_json", summary: "Reads a connector's JSON file", decode: connectorconfig.DecodeJSON,
		description: "Takes a flat config, a `{name, config}` wrapper or a saved REST reply. Numbers and booleans become strings exactly as written, " +
			"and null values are left out. Other fields of a wrapper, such as `initial_state`, are ignored.",
	}
}

func newDecodeProperties() function.Function {
	return decodeFunction{
		name: "decode_properties", summary: "Reads a connector's .properties file", decode: connectorconfig.DecodeProperties,
		description: "Takes Java properties, with continued lines, `:` separators and Unicode escapes. " +
			"Other characters are kept as written, whereas a standalone worker reads the file as ISO 8859-1.",
	}
}

func (f decodeFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f decodeFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: f.summary,
		MarkdownDescription: f.description + " Returns `{name, config}`, where `name` is null if the file has none, and `${…}` is untouched. " +
			"Errors give line and column and quote no value. Needs Terraform 1.8 or OpenTofu 1.7.",
		Parameters: []function.Parameter{function.StringParameter{Name: "text", MarkdownDescription: "Content of the file, up to 16 MiB."}},
		Return:     function.ObjectReturn{AttributeTypes: decodedType},
	}
}

func (f decodeFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	file, err := f.decode(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	name := types.StringNull()
	if file.Name != "" {
		name = types.StringValue(file.Name)
	}
	resp.Error = resp.Result.Set(ctx, types.ObjectValueMust(decodedType, map[string]attr.Value{"name": name, "config": stringMap(file.Config)}))
}
