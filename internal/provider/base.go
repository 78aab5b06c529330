package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// base is what every resource, data source and action has. The framework
// configures each kind through its own methods, and with nil data during validation.
type base struct {
	*session
	// name follows the provider's in the type's name.
	name string
}

type (
	resourceBase   base
	dataSourceBase base
	actionBase     base
)

func (s *resourceBase) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = typeName + "_" + s.name
}

func (s *dataSourceBase) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = typeName + "_" + s.name
}

func (s *actionBase) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = typeName + "_" + s.name
}

func (s *resourceBase) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	s.session = sessionFrom(req.ProviderData)
}

func (s *dataSourceBase) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	s.session = sessionFrom(req.ProviderData)
}

func (s *actionBase) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	s.session = sessionFrom(req.ProviderData)
}

func sessionFrom(data any) *session {
	if s, ok := data.(*session); ok {
		return s
	}
	return &session{offline: errUnknownConfig}
}
