# Starts at offset 1000, and leaves no offsets behind when it is destroyed.
resource "kafka-connect_connector" "backfill" {
  name = "orders-backfill"
  config = {
    "connector.class" = "org.apache.kafka.connect.file.FileStreamSinkConnector"
    "topics"          = "orders"
    "file"            = "/var/lib/connect/backfill.txt"
  }

  initial_offsets = {
    sink = [{ topic = "orders", partition = 0, offset = 1000 }]
  }
  reset_offsets_on_destroy = true
}
