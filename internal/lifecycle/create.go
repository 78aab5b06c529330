package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Creation is a connector to create.
type Creation struct {
	Declaration connectorconfig.Declaration
	// State is Running if empty.
	State connect.State
	Wait  reconcile.Wait
	// Seed or OffsetsFrom, the name of another connector, gives offsets to start from.
	Seed        reconcile.OffsetMove
	OffsetsFrom string
}

func (n Creation) seeds() bool { return len(n.Seed.Entries) > 0 || n.OffsetsFrom != "" }

// NeedsInitialState reports whether the connector is created in a state other than Running.
func (n Creation) NeedsInitialState() bool {
	return n.seeds() || cmp.Or(n.State, connect.Running) != connect.Running
}

// Created is a connector that exists after Create.
type Created struct {
	Type    string
	Masking *connectorconfig.Masking
}

// Create stores a new connector and waits for it. It returns the connector
// whenever it exists afterwards, with or without an error.
func (c *Connector) Create(ctx context.Context, n Creation) (*Created, error) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	c.redactor.AddDeclaration(n.Declaration)
	n.State = cmp.Or(n.State, connect.Running)
	info, err := c.create(ctx, n)
	if info == nil {
		return nil, err
	}
	return &Created{Type: info.Type, Masking: c.readMasking(ctx, n.Declaration, n.Declaration.Merged())}, err
}

func (c *Connector) create(ctx context.Context, n Creation) (*connect.Info, error) {
	if n.NeedsInitialState() {
		if err := c.client.Require(ctx, connect.FeatureInitialState); err != nil {
			return nil, err
		}
	}
	leftover, err := c.claimName(ctx)
	// Statuses that are left over take a restart to tell apart, which would emit everything twice.
	for start := time.Now(); err == nil && leftover && connectorconfig.EmitsAnew(n.Declaration.Merged()) && time.Since(start) < exitTime; {
		if err = c.client.Sleep(ctx, minPollPause); err == nil {
			leftover, err = c.claimName(ctx)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case n.seeds():
		return c.createSeeded(ctx, n)
	}

	goal := reconcile.Goal{State: n.State, Wait: n.Wait}
	if goal.AwaitsRecords() {
		_ = c.markTopics(ctx) // early, in case it is a source that emits all it has at once; prove marks any other
	}
	info, err := c.store(ctx, n.Declaration, n.State)
	if err != nil || !n.Wait.Enabled {
		return info, err
	}
	if goal.Before.Info = info; leftover && n.State == connect.Running {
		goal.Write, goal.Restart = &connectorconfig.Write{}, &reconcile.RestartAll
	}
	if info.Type == connect.TypeSink {
		c.flow = nil
	}
	return info, c.prove(ctx, goal, nil)
}

// claimName makes sure that the name is free, so that a config read back after
// a lost reply can only be ours. It reports whether a deleted connector of that
// name has left task statuses that could be mistaken for the new one's.
func (c *Connector) claimName(ctx context.Context) (leftover bool, err error) {
	status, err := c.client.Status(ctx, c.name)
	if err != nil || status == nil {
		return false, err
	}
	if exists, err := c.client.Exists(ctx, c.name); err != nil || exists {
		return false, cmp.Or(err, connect.ErrAlreadyExists)
	}
	status, err = c.client.Status(ctx, c.name)
	return status != nil && slices.ContainsFunc(status.Tasks, func(t connect.TaskStatus) bool { return t.State != connect.Unassigned }), err
}

func (c *Connector) store(ctx context.Context, d connectorconfig.Declaration, state connect.State) (*connect.Info, error) {
	config := d.Merged()
	info, err := c.client.CreateConnector(ctx, configWrite(d, config), state)
	if info != nil {
		c.asked = state
	}
	return info, c.explainWrite(ctx, config, err)
}

func configWrite(d connectorconfig.Declaration, config map[string]string) connect.ConfigWrite {
	return connect.ConfigWrite{Name: d.Name, Config: config, Matches: func(stored map[string]string) bool { return d.Matches(config, stored) }}
}

// explainWrite prepares the error of a config write to be shown.
func (c *Connector) explainWrite(ctx context.Context, config map[string]string, err error) error {
	if !isRefusal(err) || errors.Is(err, connect.ErrAlreadyExists) {
		return err
	}
	if errors.Is(err, connect.ErrUnknownPlugin) {
		return errors.New(c.unknownClass(ctx, config[connectorconfig.ClassKey]))
	}
	c.learnSecrets(ctx, config)
	if errors.Is(err, connect.ErrStoredButFailed) {
		if live, lookupErr := c.Current(ctx); lookupErr == nil && reconcile.HasFailure(live) {
			return &UnhealthyError{c.Describe(ctx, live).Failures()}
		}
	}
	return err
}
