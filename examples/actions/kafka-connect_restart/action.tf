# terraform apply -invoke=action.kafka-connect_restart.failed
action "kafka-connect_restart" "failed" {
  config {
    connector   = "orders"
    only_failed = true
  }
}

# Or whenever something else changes.
action "kafka-connect_restart" "all" {
  config {
    connector = "orders"
  }
}

resource "terraform_data" "schema_version" {
  input = 7

  lifecycle {
    action_trigger {
      events  = [after_update]
      actions = [action.kafka-connect_restart.all]
    }
  }
}
