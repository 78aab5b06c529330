package main

import (
	"context"
	"net/http"
	"time"
)

// bareChange is work on one connector by bare requests, without Terraform or the provider.
type bareChange func(ctx context.Context, w worker, config map[string]string) error

func inOrder(changes ...bareChange) bareChange {
	return func(ctx context.Context, w worker, config map[string]string) error {
		for _, change := range changes {
			if err := change(ctx, w, config); err != nil {
				return err
			}
		}
		return nil
	}
}

var (
	bareCreate = inOrder(barePost, bareAwaitRunning)
	bareUpdate = inOrder(barePut, bareAwaitTaskConfig)
)

func barePost(ctx context.Context, w worker, config map[string]string) error {
	return w.create(ctx, config, "RUNNING")
}

func barePut(ctx context.Context, w worker, config map[string]string) error {
	return w.call(ctx, http.MethodPut, "/connectors/"+config["name"]+"/config", config, nil)
}

func bareDelete(ctx context.Context, w worker, config map[string]string) error {
	return w.call(ctx, http.MethodDelete, "/connectors/"+config["name"], nil, nil)
}

func bareAwaitRunning(ctx context.Context, w worker, config map[string]string) error {
	return w.await(ctx, config["name"], "RUNNING")
}

// bareAwaitTaskConfig marks the end of an update, since no status tells the new task from the old.
func bareAwaitTaskConfig(ctx context.Context, w worker, config map[string]string) error {
	return until(ctx, pollPause, func(ctx context.Context) (bool, error) {
		var tasks []struct{ Config map[string]string }
		err := w.call(ctx, http.MethodGet, "/connectors/"+config["name"]+"/tasks", nil, &tasks)
		return len(tasks) == 1 && tasks[0].Config["topic"] == config["topic"], err
	})
}

// bareRestart gives the restart one pause to show. For a task on another worker than its connector it may not, so this errs on the short side.
func bareRestart(ctx context.Context, w worker, config map[string]string) error {
	if err := w.call(ctx, http.MethodPost, "/connectors/"+config["name"]+"/restart?includeTasks=true", nil, nil); err != nil {
		return err
	}
	time.Sleep(pollPause)
	return bareAwaitRunning(ctx, w, config)
}

func bareSettle(context.Context, worker, map[string]string) error {
	time.Sleep(settleTime)
	return nil
}

func bareState(verb, state string) bareChange {
	return func(ctx context.Context, w worker, config map[string]string) error {
		if err := w.call(ctx, http.MethodPut, "/connectors/"+config["name"]+"/"+verb, nil, nil); err != nil {
			return err
		}
		return w.await(ctx, config["name"], state)
	}
}

func bareOffsets(ctx context.Context, w worker, config map[string]string) error {
	if err := bareState("stop", "STOPPED")(ctx, w, config); err != nil {
		return err
	}
	move := object{"offsets": []object{{"partition": object{"filename": "file-0"}, "offset": object{"position": 1}}}}
	if err := w.call(ctx, http.MethodPatch, "/connectors/"+config["name"]+"/offsets", move, nil); err != nil {
		return err
	}
	return bareState("resume", "RUNNING")(ctx, w, config)
}
