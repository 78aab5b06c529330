# Runs on the cluster of KAFKA_CONNECT_URL, and deletes its connector afterwards.
# An apply passes only if the connector and its tasks run, so no run has to assert that.

variables {
  topic = "module-test"
}

run "starts" {
  assert {
    condition     = kafka-connect_connector.this.type == "sink"
    error_message = "The worker does not take the connector for a sink."
  }
}

run "survives_an_update" {
  variables {
    overrides = { "consumer.override.max.poll.records" = 100 }
  }
}
