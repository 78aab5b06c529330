# Needs no cluster: terraform test -filter=unit.tftest.hcl

mock_provider "kafka-connect" {}

variables {
  topic = "orders"
}

run "overrides_win" {
  command = plan

  variables {
    overrides = { "tasks.max" = 2 }
  }

  assert {
    condition     = kafka-connect_connector.this.config["tasks.max"] == "2"
    error_message = "An override did not replace the module's value."
  }
}

run "records_cannot_be_skipped" {
  command = plan

  variables {
    overrides = { "errors.tolerance" = "all" }
  }

  expect_failures = [var.overrides]
}
