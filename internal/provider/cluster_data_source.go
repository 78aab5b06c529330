package provider

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

// workerTimeout is how long an address is tried before it is reported as not answering.
const workerTimeout = 3 * time.Second

type clusterDataSource struct{ dataSourceBase }

type clusterModel struct {
	readTimeouts
	Version           types.String  `tfsdk:"version"`
	Commit            types.String  `tfsdk:"commit"`
	KafkaClusterID    types.String  `tfsdk:"kafka_cluster_id"`
	Workers           []workerModel `tfsdk:"workers"`
	MismatchedPlugins []string      `tfsdk:"mismatched_plugins"`
}

type workerModel struct {
	URL       string        `tfsdk:"url"`
	Reachable bool          `tfsdk:"reachable"`
	Error     string        `tfsdk:"error"`
	Version   string        `tfsdk:"version"`
	Plugins   []pluginModel `tfsdk:"plugins"`
}

func (*clusterDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataSourceSchema(ctx, "The cluster's version, and what each configured address answers. At least one must answer.", map[string]schema.Attribute{
		"version":          computedString("Version of the worker in use."),
		"commit":           computedString("Commit that it was built from."),
		"kafka_cluster_id": computedString("ID of the Kafka cluster."),
		"workers": computedObjects("One entry for `url`, then one for each of `failover_urls`.", map[string]schema.Attribute{
			"url":       computedString("The address."),
			"reachable": computedBool("Whether it answered as Kafka Connect within 3 s."),
			"error":     computedString("Why it did not, or empty."),
			"version":   computedString("Its version, or empty."),
			"plugins":   pluginsAttribute("Its plugins, sorted by class."),
		}),
		"mismatched_plugins": computedStrings("Classes that the reachable workers do not all have in the same versions, sorted. A half-finished upgrade shows here."),
	})
}

func (d *clusterDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.read(ctx, req, resp, &clusterModel{}, "Cannot read the cluster")
}

func (m *clusterModel) fill(ctx context.Context, report *reporter) error {
	info, err := report.session.cluster.Client().ServerInfo(ctx)
	if err != nil {
		return err
	}
	m.Version, m.Commit, m.KafkaClusterID = types.StringValue(info.Version), types.StringValue(info.Commit), types.StringValue(info.KafkaClusterID)

	clients := report.session.cluster.Client().Workers()
	m.Workers = make([]workerModel, len(clients))
	plugins := make([][]connect.Plugin, len(clients))
	var group sync.WaitGroup
	for i, client := range clients {
		group.Go(func() { m.Workers[i], plugins[i] = askWorker(ctx, report, client) })
	}
	group.Wait()
	m.MismatchedPlugins = nonNil(lifecycle.MismatchedPlugins(slices.DeleteFunc(plugins, func(p []connect.Plugin) bool { return p == nil })))
	return nil
}

func askWorker(ctx context.Context, report *reporter, client *connect.Client) (workerModel, []connect.Plugin) {
	ctx, cancel := context.WithTimeout(ctx, workerTimeout)
	defer cancel()
	var plugins []connect.Plugin
	info, err := client.ServerInfo(ctx)
	if err == nil {
		plugins, err = client.Plugins(ctx)
	}
	if err != nil {
		return workerModel{URL: client.URL(), Error: report.redactor.Redact(err.Error()), Plugins: []pluginModel{}}, nil
	}
	return workerModel{URL: client.URL(), Reachable: true, Version: info.Version, Plugins: pluginModels(plugins)}, plugins
}
