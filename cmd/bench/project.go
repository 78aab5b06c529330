package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

const (
	// Every contender is installed under this address, so all read the same configuration.
	source        = "terraform.local/bench/kafka-connect"
	connectorType = "kafka-connect_connector"
	offsetsType   = "kafka-connect_connector_offsets"
)

// object is a piece of JSON. Configurations are written in Terraform's JSON syntax.
type object = map[string]any

// Commands. An unexpected diff makes emptyPlan fail.
var (
	emptyPlan = []string{"plan", "-detailed-exitcode"}
	apply     = []string{"apply", "-auto-approve"}
	destroy   = []string{"destroy", "-auto-approve"}
)

// project is a root module that uses one contender.
type project struct{ *tfcli.Workspace }

func (b *bench) newProject(c contender, provider object) (project, error) {
	dir, err := os.MkdirTemp(b.env.Dir, "project-")
	if err != nil {
		return project{}, err
	}
	workspace, err := b.cli.NewWorkspace(dir, map[string]string{source: c.dir})
	if err != nil {
		return project{}, err
	}
	p := project{workspace}
	return p, p.writeJSON("provider.tf.json", object{
		"terraform": object{"required_providers": object{"kafka-connect": object{"source": source}}},
		"provider":  object{"kafka-connect": provider},
	})
}

func (p project) writeJSON(name string, content object) error {
	text, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return p.Write(name, string(text))
}

// time runs a command that must succeed.
func (p project) time(ctx context.Context, args []string) (time.Duration, error) {
	result, err := p.Run(ctx, args...)
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("%s: %w", args[0], unexpectedExit(result))
	}
	return result.Duration, err
}

func unexpectedExit(result tfcli.Result) error {
	const shown = 3000
	return fmt.Errorf("exit code %d:\n%s", result.ExitCode, result.Output[max(0, len(result.Output)-shown):])
}

// timeOn runs a command on a new configuration.
func (p project) timeOn(ctx context.Context, configuration object, args []string) (time.Duration, error) {
	if err := p.writeJSON("main.tf.json", configuration); err != nil {
		return 0, err
	}
	return p.time(ctx, args)
}

// runOn is timeOn for a command that may fail.
func (p project) runOn(ctx context.Context, configuration object, args []string) (tfcli.Result, error) {
	if err := p.writeJSON("main.tf.json", configuration); err != nil {
		return tfcli.Result{}, err
	}
	return p.Run(ctx, args...)
}

// adopt puts connectors that exist into state. Writing it is far faster than an import.
func (p project) adopt(ctx context.Context, fleet configs) error {
	var instances []object
	for name, config := range fleet {
		instances = append(instances, object{"index_key": name, "attributes": object{"id": name, "name": name, "config": config}})
	}
	err := p.writeJSON("terraform.tfstate", object{"version": 4, "serial": 1, "lineage": "bench", "resources": []object{{
		"mode": "managed", "type": connectorType, "name": "all", "provider": fmt.Sprintf("provider[%q]", source), "instances": instances,
	}}})
	if err != nil {
		return err
	}
	// The refresh fills in whatever else the contender keeps in state.
	_, err = p.timeOn(ctx, connectors(fleet, nil), []string{"apply", "-refresh-only", "-auto-approve"})
	return err
}

// connectors declares a fleet as one resource with for_each, with further arguments if given.
func connectors(fleet configs, arguments object) object {
	block := object{"for_each": "${local.fleet}", "name": "${each.key}", "config": "${each.value}"}
	maps.Copy(block, arguments)
	return object{"locals": object{"fleet": fleet}, "resource": object{connectorType: object{"all": block}}}
}

// offsets declares source offsets for as many files.
func offsets(connector string, files int) object {
	entries := make([]object, files)
	for i := range entries {
		entries[i] = object{"partition": fmt.Sprintf(`{"filename":"file-%d"}`, i), "offset": `{"position":1}`}
	}
	return object{"resource": object{offsetsType: object{"move": object{"connector": connector, "source": entries}}}}
}

func dataSource(name string, arguments object) object {
	return object{"data": object{"kafka-connect_" + name: object{"read": arguments}}}
}
