# Replays one topic since 09:00 UTC. Needs the provider's `kafka` argument.
resource "kafka-connect_connector_offsets" "replay" {
  connector = "orders-archive"
  to        = "2026-03-01T09:00:00Z"
  topics    = ["orders"]
}
