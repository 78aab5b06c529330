data "kafka-connect_cluster" "this" {}

check "plugins_match" {
  assert {
    condition     = length(data.kafka-connect_cluster.this.mismatched_plugins) == 0
    error_message = "Workers differ in: ${join(", ", data.kafka-connect_cluster.this.mismatched_plugins)}"
  }
}
