package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// PluginsOfClass returns the plugins that a full class name or an alias stands for.
func PluginsOfClass(plugins []connect.Plugin, class string) []connect.Plugin {
	return slices.DeleteFunc(slices.Clone(plugins), func(p connect.Plugin) bool { return !sameClass(p.Class, class) })
}

// sameClass allows for aliases: the simple name, with or without "Connector".
func sameClass(a, b string) bool {
	return a == b || ((!strings.Contains(a, ".") || !strings.Contains(b, ".")) && connectorconfig.Alias(a) == connectorconfig.Alias(b))
}

// MismatchedPlugins returns the sorted classes that not all workers have in the same versions.
func MismatchedPlugins(workers [][]connect.Plugin) []string {
	counts := map[connect.Plugin]int{}
	for _, plugins := range workers {
		for _, plugin := range slices.Compact(slices.Clone(plugins)) {
			counts[plugin]++
		}
	}
	var classes []string
	for plugin, count := range counts {
		if count < len(workers) {
			classes = append(classes, plugin.Class)
		}
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}

// unknownClass replaces the worker's message, which is a page of plugin descriptions.
func (c *Connector) unknownClass(ctx context.Context, class string) string {
	plugins, _ := c.client.Plugins(ctx) // the message stands without them
	return UnknownClass(slices.DeleteFunc(plugins, func(p connect.Plugin) bool { return p.Type != connect.TypeSink && p.Type != connect.TypeSource }), class)
}

// UnknownClass says that a class is not installed, and suggests those that are.
func UnknownClass(installed []connect.Plugin, class string) string {
	message := fmt.Sprintf("The worker has no plugin %q. Install it on every worker, or correct the name.", class)
	var classes []string
	for _, plugin := range installed {
		classes = append(classes, plugin.Class)
	}
	if len(classes) == 0 {
		return message
	}
	classes = slices.Compact(classes)
	slices.SortStableFunc(classes, func(a, b string) int { return likeness(b, class) - likeness(a, class) })
	return message + " Installed, the most alike first:\n  " + reconcile.Enumerate(classes, "\n  ")
}

// likeness counts the three-letter runs of typed that class has too.
func likeness(class, typed string) int {
	const run = 3
	class, typed = strings.ToLower(class), strings.ToLower(typed)
	count := 0
	for i := 0; i+run <= len(typed); i++ {
		if strings.Contains(class, typed[i:i+run]) {
			count++
		}
	}
	return count
}
