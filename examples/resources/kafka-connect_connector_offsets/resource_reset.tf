# Makes Debezium take a new snapshot, now and at each change of the ticket.
resource "kafka-connect_connector_offsets" "snapshot" {
  connector = "orders"
  reset     = true
  triggers  = { ticket = "INC-42" }
}
