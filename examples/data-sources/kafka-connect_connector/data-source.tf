data "kafka-connect_connector" "archive" {
  name           = "orders-archive"
  include_config = true
}

# A copy that writes elsewhere. It must declare the original's secret_keys itself.
resource "kafka-connect_connector" "copy" {
  name   = "orders-archive-copy"
  config = merge(data.kafka-connect_connector.archive.config, { "file" = "/var/lib/connect/copy.txt" })
}
