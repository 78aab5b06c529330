# With a postcondition, it fails the run: one health gate for a whole fleet.
resource "kafka-connect_connector" "archive" {
  for_each = toset(["orders", "payments", "refunds"])

  name = "${each.key}-archive"
  config = {
    "connector.class" = "org.apache.kafka.connect.file.FileStreamSinkConnector"
    "topics"          = each.key
    "file"            = "/var/lib/connect/${each.key}.txt"
  }
  wait_for_healthy = false
}

data "kafka-connect_connectors" "gate" {
  names       = [for connector in kafka-connect_connector.archive : connector.name]
  settle_time = "5s"
  depends_on  = [kafka-connect_connector.archive]

  lifecycle {
    postcondition {
      condition = self.healthy
      error_message = join("\n", concat(
        [for name, connector in self.connectors : "${name}: ${connector.root_cause}" if !connector.healthy],
        [for name in self.missing_names : "${name}: missing"],
      ))
    }
  }
}
