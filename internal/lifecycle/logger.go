package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kafka-connect/internal/connect"
)

// loggerWrites lets one logger be set at a time, since each setting reads and rewrites those below it.
var loggerWrites sync.Mutex

// Logger is a handle on a logger of a cluster's workers, which need not have used it yet.
type Logger struct {
	name     string
	client   *connect.Client
	observer Observer
}

// Logger returns a handle that reports to observer.
func (c *Cluster) Logger(name string, observer Observer) *Logger {
	if strings.EqualFold(name, connect.RootLogger) {
		name = connect.RootLogger
	}
	return &Logger{name: name, client: c.client, observer: observer}
}

// IsRoot reports whether the logger has no ancestor.
func (l *Logger) IsRoot() bool { return l.name == connect.RootLogger }

// Level returns want if every configured worker that answers has that level, and otherwise one that differs.
func (l *Logger) Level(ctx context.Context, want string) (string, error) {
	workers, _ := l.workers(ctx)
	for _, worker := range workers {
		levels, err := l.levelsOn(ctx, worker)
		if level := levels.effective(l.name); err != nil || !strings.EqualFold(level, want) {
			return level, err
		}
	}
	return want, nil
}

// Set gives the logger a level, or its nearest ancestor's if level is empty, and waits until the workers show
// it. Once anything may have been written, it returns the level that was the logger's own, which may be empty.
func (l *Logger) Set(ctx context.Context, level string) (earlier *string, err error) {
	loggerWrites.Lock()
	defer loggerWrites.Unlock()
	workers, silent := l.workers(ctx)
	err = workers[0].Require(ctx, connect.FeatureClusterLoggers)
	wholeCluster := err == nil
	if !wholeCluster && !errors.Is(err, connect.ErrUnsupported) {
		return nil, err
	}
	if !wholeCluster && len(silent) > 0 {
		l.observer.Warn("Logger was not set on every worker", fmt.Sprintf("Before Kafka 3.7 each worker must be told, and these did not answer: %s. "+
			"Once they do, a plan shows their level as drift.", strings.Join(silent, ", ")))
	}

	var settings []logSetting
	for i, worker := range workers {
		if i == 0 || !wholeCluster {
			levels, err := l.levelsOn(ctx, worker)
			if err != nil {
				return earlier, err
			}
			settings = levels.settingsFor(l.name, cmp.Or(strings.ToUpper(level), levels.inherited(l.name)))
			earlier = cmp.Or(earlier, new(levels.own(l.name)))
			if err := writeLevels(ctx, worker, settings, wholeCluster); err != nil {
				return earlier, err
			}
		}
		if err := l.await(ctx, worker, settings); err != nil {
			return earlier, err
		}
	}
	return earlier, nil
}

func writeLevels(ctx context.Context, worker *connect.Client, settings []logSetting, wholeCluster bool) error {
	ctx, cancel := cleanupContext(ctx) // the later settings undo what the first does to other loggers
	defer cancel()
	for _, setting := range settings {
		if err := worker.SetLoggerLevel(ctx, setting.name, setting.level, wholeCluster); err != nil {
			return err
		}
	}
	return nil
}

func (l *Logger) await(ctx context.Context, worker *connect.Client, settings []logSetting) error {
	for {
		levels, err := l.levelsOn(ctx, worker)
		if err == nil && !slices.ContainsFunc(settings, func(s logSetting) bool { return levels.effective(s.name) != s.level }) {
			return nil
		}
		if err == nil {
			err = worker.Sleep(ctx, minPollPause)
		}
		if err != nil {
			return fmt.Errorf("waiting for %s to show logger %q at %s: %w", worker.URL(), l.name, settings[0].level, err)
		}
	}
}

func (l *Logger) levelsOn(ctx context.Context, worker *connect.Client) (logLevels, error) {
	return worker.LoggerLevels(ctx, l.name)
}

// workers returns the configured workers that answer, and the addresses of the
// rest. If none does, it returns the cluster's client, which waits and says why.
func (l *Logger) workers(ctx context.Context) (answering []*connect.Client, silent []string) {
	all := l.client.Workers()
	reached := make([]bool, len(all))
	if len(all) > 1 {
		var group errgroup.Group
		for i, worker := range all {
			group.Go(func() error {
				reached[i], _ = worker.CheckAccess(ctx)
				return nil
			})
		}
		_ = group.Wait()
	}
	for i, worker := range all {
		if reached[i] {
			answering = append(answering, worker)
		} else {
			silent = append(silent, worker.URL())
		}
	}
	if len(answering) == 0 {
		return []*connect.Client{l.client}, nil
	}
	return answering, silent
}
