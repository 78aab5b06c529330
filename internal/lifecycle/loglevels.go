package lifecycle

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
)

// logLevels are one worker's loggers. No worker says whether a level is a logger's
// own, so one that equals its nearest ancestor's counts as inherited.
type logLevels map[string]string

type logSetting struct{ name, level string }

func (l logLevels) effective(name string) string {
	if level, listed := l[name]; listed {
		return level
	}
	return l.inherited(name)
}

// inherited is the level of the nearest ancestor, and empty for the root.
func (l logLevels) inherited(name string) string {
	switch parent, _, found := strings.CutLast(name, "."); {
	case name == connect.RootLogger:
		return ""
	case !found:
		return l[connect.RootLogger]
	default:
		return l.effective(parent)
	}
}

// own is empty for a logger that inherits its level.
func (l logLevels) own(name string) string {
	if level := l.effective(name); level != l.inherited(name) {
		return level
	}
	return ""
}

// settingsFor returns the writes that give a logger a level, in order. A write
// overwrites all loggers below it, so those with a level of their own get it back.
func (l logLevels) settingsFor(name, level string) []logSetting {
	settings := []logSetting{{name, level}}
	for _, other := range slices.Sorted(maps.Keys(l)) {
		below := other != name && (name == connect.RootLogger || strings.HasPrefix(other, name+"."))
		if own := l.own(other); below && own != "" {
			settings = append(settings, logSetting{other, own})
		}
	}
	return settings
}
