package provider

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

const (
	sdkLogVariable = "TF_LOG_SDK"
	logsOff        = "off"
	// The framework makes much garbage and keeps little, so collecting less often costs a few MB.
	gcPercent = 400
)

// Server is all of the plugin protocol that the provider speaks.
type Server interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// NewServer returns the provider, of the given version.
func NewServer(version string) Server {
	p := &connectProvider{version: version}
	framework, ok := providerserver.NewProtocol6(p)().(Server)
	if !ok {
		panic("the plugin framework's server lacks list resources or actions")
	}
	return &shortcut{Server: framework, provider: p}
}

// Serve serves Terraform until it disconnects.
func Serve(address string, server Server, debugger bool) error {
	serve := func() tfprotov6.ProviderServer { return server }
	if debugger {
		return tf6server.Serve(address, serve, tf6server.WithManagedDebug())
	}
	debug.SetGCPercent(gcPercent)
	// Left alone, the SDK sends its whole trace for Terraform to discard, which doubles the time of a plan.
	level := cmp.Or(os.Getenv(sdkLogVariable), os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"))
	if level == "" {
		level, server = logsOff, unlogged{server}
	}
	if err := os.Setenv(sdkLogVariable, level); err != nil {
		return err
	}
	return tf6server.Serve(address, serve)
}

// unlogged drops the loggers from the calls that a plan makes for every
// resource. The framework keeps each call's context until the process ends.
type unlogged struct{ Server }

func withoutLoggers[Request, Response any](ctx context.Context, call func(context.Context, Request) (Response, error), req Request) (Response, error) {
	bare, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return call(bare, req)
}

func (s unlogged) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return withoutLoggers(ctx, s.Server.ValidateResourceConfig, req)
}

func (s unlogged) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return withoutLoggers(ctx, s.Server.ReadResource, req)
}

func (s unlogged) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return withoutLoggers(ctx, s.Server.PlanResourceChange, req)
}
