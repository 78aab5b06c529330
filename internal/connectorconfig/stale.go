package connectorconfig

import (
	"maps"
	"slices"
	"strings"
)

// StaleKeys returns those of keys that no task has as config has them. It
// judges only task configs that otherwise mirror the connector's, since a
// plugin may build its own from scratch or give each task its own value.
func StaleKeys(config map[string]string, keys []string, tasks map[int]map[string]string) []string {
	for _, task := range tasks {
		if !mirrors(task, config, keys) {
			return nil
		}
	}
	var stale []string
	for _, key := range keys {
		values, current := map[string]bool{}, false
		for _, task := range tasks {
			values[task[key]] = true
			current = current || agrees(task, config, key)
		}
		if !current && len(values) == 1 {
			stale = append(stale, key)
		}
	}
	return stale
}

// Outdated returns the changed keys whose old values every task still has. A
// key that the plugin omits or rewrites is not among them.
func (w Write) Outdated(tasks map[int]map[string]string) []string {
	return slices.DeleteFunc(slices.Clone(w.Changed), func(key string) bool {
		old := w.Before[key]
		normalised := has(w.Config, key) && strings.EqualFold(strings.TrimSpace(old), strings.TrimSpace(w.Config[key]))
		if len(tasks) == 0 || !has(w.Before, key) || MayHide(old) || normalised {
			return true
		}
		for _, task := range tasks {
			// A plugin that builds its task configs itself may fill in a removed key with its default.
			if !has(task, key) || task[key] != old || (!has(w.Config, key) && !mirrors(task, w.Config, w.Changed)) {
				return true
			}
		}
		return false
	})
}

// Omitted returns the added keys that task configs lack, although they have all the others.
func (w Write) Omitted(tasks map[int]map[string]string) []string {
	return slices.DeleteFunc(StaleKeys(w.Config, w.Changed, tasks), func(key string) bool { return has(w.Before, key) || has(tasks[0], key) })
}

// Finishing adds to a write the keys of an earlier one that still differ in the tasks.
func (w Write) Finishing(keys []string, tasks map[int]map[string]string) Write {
	w.Before, w.Changed = maps.Clone(w.Before), slices.Clone(w.Changed)
	for _, key := range keys {
		if has(tasks[0], key) && !agrees(tasks[0], w.Config, key) {
			w.Before[key], w.Changed = tasks[0][key], append(w.Changed, key)
		}
	}
	slices.Sort(w.Changed)
	w.Changed = slices.Compact(w.Changed)
	return w
}

// Between returns the write that has led from the values in before to config.
func Between(before, config map[string]string) Write {
	changed := slices.DeleteFunc(Keys(before), func(key string) bool { return has(config, key) && config[key] == before[key] })
	return Write{Config: config, Before: before, Changed: changed}
}

// ArrivedKeys counts those of keys that every task certainly has as config has them.
func ArrivedKeys(config map[string]string, keys []string, tasks map[int]map[string]string) int {
	arrived := slices.Clone(keys)
	for _, task := range tasks {
		if !mirrors(task, config, keys) {
			return 0
		}
		arrived = slices.DeleteFunc(arrived, func(key string) bool { return has(task, key) != has(config, key) || task[key] != config[key] })
	}
	if len(tasks) == 0 {
		return 0
	}
	return len(arrived)
}

// AllStaleKeys is StaleKeys when it is not known which keys were written last.
func AllStaleKeys(config map[string]string, tasks map[int]map[string]string) []string {
	var suspects []string
	for _, task := range tasks {
		differing := slices.DeleteFunc(Keys(config), func(key string) bool { return agrees(task, config, key) })
		if len(differing) > len(config)/2 {
			return nil
		}
		suspects = append(suspects, differing...)
	}
	slices.Sort(suspects)
	return StaleKeys(config, slices.Compact(suspects), tasks)
}

func mirrors(task, config map[string]string, except []string) bool {
	excepted := make(map[string]bool, len(except))
	for _, key := range except {
		excepted[key] = true
	}
	for key := range config {
		if !excepted[key] && !has(task, key) && !isInternal(key) {
			return false
		}
	}
	return has(task, ClassKey)
}

func agrees(task, config map[string]string, key string) bool {
	got, inTask := task[key]
	want, inConfig := config[key]
	return isInternal(key) || (inTask == inConfig && (got == want || MayHide(got) || IsMasked(want) || HasPlaceholder(want)))
}
