package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// maxCausesShown keeps a message about many tasks readable.
const maxCausesShown = 3

// Instance is the connector itself or one of its tasks, with its trace redacted.
type Instance struct {
	ID        int
	State     connect.State
	WorkerID  string
	Trace     string
	RootCause string
}

// Report describes a connector in terms that are safe to show.
type Report struct {
	Instance
	Name    string
	Type    string
	Class   string
	Topics  []string
	Tasks   []Instance
	Verdict reconcile.Verdict
}

// Describe reports on a connector. Only one with a trace costs requests.
func (c *Connector) Describe(ctx context.Context, live connect.Connector) Report {
	return c.DescribeBy(ctx, live, reconcile.Wait{})
}

// DescribeBy is Describe with a standard of health other than the default.
func (c *Connector) DescribeBy(ctx context.Context, live connect.Connector, wait reconcile.Wait) Report {
	own, tasks := reconcile.OwnStatus(live), reconcile.Tasks(live)
	hasTrace := own.Trace != "" || slices.ContainsFunc(tasks, func(t connect.TaskStatus) bool { return t.Trace != "" })
	withhold := hasTrace && !c.learnSecrets(ctx, live.Info.Config)

	describe := func(id int, status connect.InstanceStatus) Instance {
		instance := Instance{ID: id, State: status.State, WorkerID: status.WorkerID}
		if withhold {
			status.Trace = withoutMessages(status.Trace)
		}
		if status.Trace != "" {
			instance.Trace = c.redactor.Redact(status.Trace)
			instance.RootCause = RootCause(instance.Trace)
		}
		return instance
	}
	report := Report{
		Instance: describe(0, own),
		Name:     c.name,
		Type:     live.Info.Type,
		Class:    live.Info.Config[connectorconfig.ClassKey],
		Topics:   configuredTopics(live.Info.Config),
		Verdict:  reconcile.Assess(live, reconcile.RunStateOf(live, "").Likely, wait),
	}
	for _, task := range tasks {
		report.Tasks = append(report.Tasks, describe(task.ID, task.InstanceStatus))
	}
	return report
}

func configuredTopics(config map[string]string) []string {
	list := cmp.Or(config["topics"], config["topic"], config["kafka.topic"])
	topics := strings.FieldsFunc(list, func(c rune) bool { return c == ',' || c == ' ' })
	slices.Sort(topics)
	return slices.Compact(topics)
}

// Cause is the first root cause of a failure, or else why the connector is not healthy.
func (r Report) Cause() string {
	for _, instance := range append([]Instance{r.Instance}, r.Tasks...) {
		if instance.State == connect.Failed && instance.RootCause != "" {
			return instance.RootCause
		}
	}
	return r.Verdict.Reason
}

// Failures says what failed, where and why, with a line for each distinct cause.
func (r Report) Failures() string {
	var lines, causes []string
	if r.State == connect.Failed {
		lines = append(lines, fmt.Sprintf("Connector %q failed on worker %s: %s", r.Name, r.WorkerID, r.RootCause))
	}
	ids, workers := map[string][]string{}, map[string][]string{}
	for _, task := range r.Tasks {
		if task.State == connect.Failed {
			causes = appendNew(causes, task.RootCause)
			ids[task.RootCause], workers[task.RootCause] = append(ids[task.RootCause], strconv.Itoa(task.ID)), appendNew(workers[task.RootCause], task.WorkerID)
		}
	}
	for i, cause := range causes {
		if i == maxCausesShown {
			lines = append(lines, fmt.Sprintf("Other tasks failed in %d more ways; the kafka-connect_tasks data source shows all.", len(causes)-i))
			break
		}
		lines = append(lines, fmt.Sprintf("%s of connector %q failed on %s: %s", labelled("Task", ids[cause]), r.Name, labelled("worker", workers[cause]), cause))
	}
	return strings.Join(lines, "\n")
}

func labelled(noun string, items []string) string {
	if len(items) > 1 {
		noun += "s"
	}
	return noun + " " + reconcile.Enumerate(items, ", ")
}

func appendNew(items []string, item string) []string {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
