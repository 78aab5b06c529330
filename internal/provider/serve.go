package provider

import (
	"cmp"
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
		level = logsOff
	}
	if err := os.Setenv(sdkLogVariable, level); err != nil {
		return err
	}
	return tf6server.Serve(address, serve)
}
