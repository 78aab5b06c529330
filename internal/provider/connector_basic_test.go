package provider_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-kafka-connect/internal/provider"
)

// runSteps takes a resource through its life with terraform-plugin-testing,
// which checks after every step that the next plan is empty.
func runSteps(t *testing.T, w *worker, steps ...resource.TestStep) {
	t.Helper()
	for i, step := range steps {
		if step.Config != "" {
			steps[i].Config += providerBlock(fmt.Sprintf("url = %q", w.url), `settle_time = "1s"`) + block("locals", fmt.Sprintf("id = %q", w.id))
		}
	}
	resource.Test(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"kafka-connect": func() (tfprotov6.ProviderServer, error) { return provider.NewServer("test"), nil },
		},
		Steps: steps,
		CheckDestroy: func(*terraform.State) error {
			if names := w.names(); len(names) > 0 {
				return fmt.Errorf("connectors are left: %v", names)
			}
			return nil
		},
	})
}

func plans(action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address("a"), action)}}
}

func TestAccConnector_basic(t *testing.T) {
	acceptance(t)
	w := newWorker(t, env.Connect)
	runSteps(t, w,
		resource.TestStep{
			Config: source("a", keys{"records": "2"}),
			ConfigStateChecks: []statecheck.StateCheck{
				statecheck.ExpectKnownValue(address("a"), tfjsonpath.New("id"), knownvalue.StringExact(w.name("a"))),
				statecheck.ExpectKnownValue(address("a"), tfjsonpath.New("type"), knownvalue.StringExact("source")),
				statecheck.ExpectKnownValue(address("a"), tfjsonpath.New("applied_at"), knownvalue.NotNull()),
				statecheck.ExpectKnownValue(address("a"), tfjsonpath.New("state"), knownvalue.Null()),
			},
			PostApplyFunc: func() { w.isNow("a", "RUNNING RUNNING") },
		},
		resource.TestStep{
			Config:           source("a", keys{"records": "2", "tasks.max": "2"}),
			ConfigPlanChecks: plans(plancheck.ResourceActionUpdate),
			PostApplyFunc:    func() { w.isNow("a", "RUNNING RUNNING RUNNING") },
		},
		resource.TestStep{ResourceName: address("a"), ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"applied_at"}},
		resource.TestStep{ResourceName: address("a"), ImportState: true, ImportStateId: w.name("absent"), ExpectError: regexp.MustCompile(`non-existent`)},
	)
}

func TestAccConnector_drift(t *testing.T) {
	acceptance(t)
	w := newWorker(t, env.Connect)
	config := source("a", keys{"batch.size": "1"})
	runSteps(t, w,
		resource.TestStep{Config: config},
		resource.TestStep{
			PreConfig:        func() { w.editByHand("a", keys{"batch.size": "2", "added": "by hand"}) },
			Config:           config,
			ConfigPlanChecks: plans(plancheck.ResourceActionUpdate),
			PostApplyFunc: func() {
				live := w.config("a")
				equal(t, "repaired values", []string{live["batch.size"], live["added"]}, []string{"1", ""})
			},
		},
	)
}

func TestAccConnector_disappears(t *testing.T) {
	acceptance(t)
	w := newWorker(t, env.Connect)
	runSteps(t, w,
		resource.TestStep{Config: source("a", nil)},
		resource.TestStep{PreConfig: func() { w.deleteByHand("a") }, Config: source("a", nil), ConfigPlanChecks: plans(plancheck.ResourceActionCreate)},
	)
}

func TestAccConnector_identity(t *testing.T) {
	acceptance(t)
	needTerraform(t, "1.12")
	w := newWorker(t, env.Connect)
	runSteps(t, w,
		resource.TestStep{
			Config:            source("a", nil),
			ConfigStateChecks: []statecheck.StateCheck{statecheck.ExpectIdentityValueMatchesState(address("a"), tfjsonpath.New("name"))},
		},
		resource.TestStep{ResourceName: address("a"), ImportState: true, ImportStateKind: resource.ImportBlockWithResourceIdentity},
	)
}
