package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

func (p *connectProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &connectorResource{resourceBase{name: "connector"}} },
		func() resource.Resource { return &offsetsResource{resourceBase{name: "connector_offsets"}} },
		func() resource.Resource { return &loggerResource{resourceBase{name: "logger"}} },
	}
}

func timeoutsBlock(ctx context.Context, deletes bool) map[string]schema.Block {
	return map[string]schema.Block{"timeouts": timeouts.Block(ctx, timeouts.Opts{
		Create: true, Read: true, Update: true, Delete: deletes,
		CreateDescription: timeoutDescription, ReadDescription: timeoutDescription, UpdateDescription: timeoutDescription, DeleteDescription: timeoutDescription,
	})}
}
