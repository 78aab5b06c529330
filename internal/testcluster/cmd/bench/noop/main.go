// Command noop serves a provider that has the real one's resource schemas and
// does nothing. Its time is what Terraform and the plugin framework cost.
package main

//nolint:depguard // This is a provider, and its floor must include the framework.
import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	product "terraform-provider-kafka-connect/internal/provider"
)

func main() {
	serve := func() provider.Provider { return noopProvider{product.New("noop")()} }
	if err := providerserver.Serve(context.Background(), serve, providerserver.ServeOpts{Address: "terraform.local/bench/kafka-connect"}); err != nil {
		log.Fatal(err)
	}
}

// Embedding the interfaces keeps names and schemas, and hides the optional
// methods, such as ModifyPlan.
type (
	noopProvider struct{ provider.Provider }
	noopResource struct{ resource.Resource }
)

func (noopProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (noopProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p noopProvider) Resources(ctx context.Context) []func() resource.Resource {
	var resources []func() resource.Resource
	for _, original := range p.Provider.Resources(ctx) {
		resources = append(resources, func() resource.Resource { return noopResource{original()} })
	}
	return resources
}

func (noopResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	accept(req.Plan, &resp.State, &resp.Diagnostics)
}

func (noopResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	accept(req.Plan, &resp.State, &resp.Diagnostics)
}

func (noopResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (noopResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// accept saves the plan, with null for what it leaves unknown.
func accept(plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	var err error
	state.Raw, err = tftypes.Transform(plan.Raw, func(_ *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		if !value.IsKnown() {
			return tftypes.NewValue(value.Type(), nil), nil
		}
		return value, nil
	})
	if err != nil {
		diags.AddError("Cannot save the plan", err.Error())
	}
}
