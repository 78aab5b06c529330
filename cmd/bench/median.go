package main

import (
	"slices"
	"time"
)

type measurement func() (time.Duration, error)

// medians takes the measurements in turns, so that a slow spell of the machine hits all alike.
func medians(count int, measurements ...measurement) ([]time.Duration, error) {
	runs := make([][]time.Duration, count)
	for run := range runs {
		for _, measure := range measurements {
			took, err := measure()
			if err != nil {
				return nil, err
			}
			runs[run] = append(runs[run], took)
		}
	}
	results := make([]time.Duration, len(measurements))
	for i := range results {
		results[i] = median(runs, i)
	}
	return results, nil
}

// median is that of measurement i over all runs.
func median(runs [][]time.Duration, i int) time.Duration {
	var samples []time.Duration
	for _, run := range runs {
		samples = append(samples, run[i])
	}
	slices.Sort(samples)
	return (samples[(len(samples)-1)/2] + samples[len(samples)/2]) / 2
}
