# In a check block, an unhealthy connector gives a warning.
check "sinks" {
  data "kafka-connect_connectors" "sinks" {
    type = "sink"
  }

  assert {
    condition = data.kafka-connect_connectors.sinks.healthy
    error_message = join("\n", [
      for name, connector in data.kafka-connect_connectors.sinks.connectors : "${name}: ${connector.root_cause}" if !connector.healthy
    ])
  }
}
