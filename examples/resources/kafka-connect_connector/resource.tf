resource "kafka-connect_connector" "archive" {
  name = "orders-archive"
  config = {
    "connector.class" = "org.apache.kafka.connect.file.FileStreamSinkConnector"
    "topics"          = "orders"
    "file"            = "/var/lib/connect/orders.txt"
  }
}
