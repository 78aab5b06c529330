package connectorconfig

import "slices"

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
	return isInternal(key) || (inTask == inConfig && (got == want || IsMasked(got) || IsMasked(want) || HasPlaceholder(want)))
}
